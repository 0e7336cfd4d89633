title: My first study
seed: 1

collections:
  random: {topology: erdos-renyi, genes: 20, edges: 40, networks: 5}
  scale-free: {topology: barabasi-albert, genes: 20, edges: 40, networks: 5}

simulation:
  noise: [0.01, 0.1]  # a list is a sweep

# datasets:
#   mine: {expression: my.tsv, truth: my_network.tsv}

methods: [lagged-correlation, pearson, clr, te]
estimators: [gaussian, ksg1]
