# The example of the toolbox's ValueIteration, as commonly quoted. It stops once the policy is sure, long before the values are.
- given: {gamma: 0.96}
  values: [5.93215488, 9.38815488, 13.38815488]
