# A repeated-measures analysis of variance on each participant's mean response times.

trials <- read.csv("trials/stacked.csv", colClasses = c(participant = "factor", items = "factor"))

# aov needs every participant in every condition.
counts <- table(trials$participant, trials$items)
lacking <- rownames(counts)[rowSums(counts == 0) > 0]
if (length(lacking) > 0) {
  stop("some number of items has no correct trial from ", toString(lacking), call. = FALSE)
}

means <- aggregate(rt ~ participant + items, trials, mean)
fit <- aov(rt ~ items + Error(participant / items), means)
within <- summary(fit)[["Error: participant:items"]][[1]]

write.csv(data.frame(
  effect = "items",
  participants = nlevels(means$participant),
  df1 = within$Df[1],
  df2 = within$Df[2],
  F = signif(within$`F value`[1], 6),
  p = signif(within$`Pr(>F)`[1], 6)
), "anova.csv", row.names = FALSE, quote = FALSE)
