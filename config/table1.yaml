title: Table 1 of Budden & Crampin 2016
seed: 1

collections:
  CenturyRND: {topology: erdos-renyi, genes: 100, edges: 200, networks: 50, construction: mendes, seed: 100666}
  CenturySF: {topology: barabasi-albert, genes: 100, edges: 200, networks: 50, construction: mendes}
  CenturySW: {topology: watts-strogatz, genes: 100, edges: 200, networks: 50, construction: mendes}
  JumboRND: {topology: erdos-renyi, genes: 1000, edges: 1000, networks: 5, construction: mendes, estimators: ["box:standardise=false", "ksg2:standardise=false"]}
  JumboSF: {topology: barabasi-albert, genes: 1000, edges: 1000, networks: 5, construction: mendes, estimators: ["box:standardise=false", "ksg2:standardise=false"]}

simulation: {kinetics: mendes, start: ones, end_time: 10, samples: 101, digits: 5}

methods:
  - mi
  - {method: mi, estimators: kde}
  - aracne
  - {method: aracne, estimators: kde}
  - te
  - pearson
  - spearman
  - granger
estimators: ["box:standardise=false", "ksg1:standardise=false"]
scoring: [directed, undirected, net]

table1:
  mi: {kernel: kde, scoring: undirected}
  te: {kernel: box, scoring: net}
  note: >-
    Mendes' own models, 101 samples to time 10, rounded to 5 digits and not standardised.
    TE is scored as net TE on unordered pairs.
