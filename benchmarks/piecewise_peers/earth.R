# earth's held-out predictions, with the degree and the number of terms that are MARS's defaults.
suppressMessages(library(earth))
table <- as.matrix(read.csv("table.csv", header = FALSE))
folds <- as.matrix(read.csv("folds.csv", header = FALSE))
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
predicted <- folds * 0.0
for (partition in seq_len(nrow(folds))) {
  for (fold in unique(folds[partition, ])) {
    out <- folds[partition, ] == fold
    model <- earth(x[!out, ], y[!out], degree = 2, nk = 21)
    predicted[partition, out] <- predict(model, x[out, , drop = FALSE])
  }
}
write.table(predicted, "predicted.csv", sep = ",", row.names = FALSE, col.names = FALSE)
