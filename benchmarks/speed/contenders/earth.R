# Time earth on train.csv: Rscript earth.R TIMINGS LEAST_SECONDS
suppressMessages(library(earth))
arguments <- as.numeric(commandArgs(trailingOnly = TRUE))
train <- as.matrix(read.csv("train.csv", header = FALSE))
test <- as.matrix(read.csv("test.csv", header = FALSE))
last <- ncol(train)
x <- train[, -last]
y <- train[, last]
cpu <- function() sum(proc.time()[c("user.self", "sys.self")])

best <- Inf
for (timing in seq_len(arguments[1])) {
  start <- cpu()
  calls <- 0
  while (calls == 0 || cpu() - start < arguments[2]) {
    model <- earth(x, y, degree = 2, nk = 21)
    calls <- calls + 1
  }
  best <- min(best, (cpu() - start) / calls)
}
cat(best, sqrt(mean((predict(model, test[, -last]) - test[, last])^2)), format(packageVersion("earth")), "\n")
