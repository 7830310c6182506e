# The lecture prints no numbers. These were worked out independently, in fractions.
- given: {gamma: 0.9}
  values: {11: 3000163176590224/11398455810401165}
  policy: {21: r}
- given: {gamma: 1}
  values: {11: 240829268/362342525}
  policy: {21: l}
