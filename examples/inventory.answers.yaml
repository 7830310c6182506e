# Backward induction over three months, for a stock of 0, 1, 2 and 3. The book leaves 194/16 unreduced.
- given: {gamma: 1, horizon: 1}
  values: [0, 5, 6, 5]
  policy: [0, 0, 0, 0]
- given: {gamma: 1, horizon: 2}
  values: [2, 25/4, 10, 21/2]
  policy: [2, 0, 0, 0]
- given: {gamma: 1, horizon: 3}
  values: [67/16, 129/16, 194/16, 227/16]
  policy: [3, 0, 0, 0]
