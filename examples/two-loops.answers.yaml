# From a reader's solution.
- given: {policy: top=left}
  values: {top: 1/(1 - γ^2)}
- given: {policy: top=right}
  values: {top: 2γ/(1 - γ^2)}
- thresholds: [0.5]
