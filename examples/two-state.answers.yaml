# The optimum on either side of the threshold.
- {given: {symbol: gamma}, thresholds: [10/11]}
- given: {symbol: gamma=0..10/11}
  values: {s1: (10 - 11γ)/(1 - γ)}
- given: {symbol: gamma=10/11..1}
  values: {s1: (5 - 5.5γ)/((1 - 0.5γ)(1 - γ)), s2: -1/(1 - γ)}
# The first round of policy iteration.
- {given: {policy: s1=a12}, values: [-9., -20.]}
# Value iteration.
- {given: {sweeps: 2}, values: [9.275000, -1.950000]}
- {given: {sweeps: 3}, values: [8.479375, -2.852500]}
- {given: {sweeps: 10}, values: [3.402783, -8.025261]}
- {given: {sweeps: 40}, values: [-6.001185, -17.429757]}
- {given: {sweeps: 162}, values: [-8.5665053, -19.99507673]}
