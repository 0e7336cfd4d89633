# Prints the CPU seconds of one call. Usage: Rscript parmigene.R FILE FUNCTION SECONDS
library(parmigene)
arguments <- commandArgs(trailingOnly = TRUE)
input <- unname(as.matrix(read.table(arguments[1], colClasses = "numeric")))
work <- switch(arguments[2],
  knnmi = function() knnmi.all(input, k = 4, noise = 0),
  aracne = function() aracne.a(input, eps = 1e-12), # It refuses 0.
  clr = function() clr(input),
  mrnet = function() mrnet(input)
)
clock <- function() sum(proc.time()[c("user.self", "sys.self")])
for (round in c("warm-up", "timed")) {
  start <- clock()
  calls <- 0
  while (clock() - start < as.numeric(arguments[3])) {
    work()
    calls <- calls + 1
  }
}
cat((clock() - start) / calls)
