# The two linear programs, as Harvard's AM 121 prints them.
- given: {average: true, method: lp}
  gain: ~1667
  occupancy: {0: {nothing: 2/21}, 1: {nothing: 5/7}, 2: {overhaul: 2/21}, 3: {replace: 2/21}}
- given: {gamma: 0.9, method: lp}
  occupancy: {0: {nothing: 1.21}, 1: {nothing: 6.66}, 2: {overhaul: 1.07}, 3: {replace: 1.07}}
  policy: [nothing, nothing, overhaul, replace]
# Worked out independently, in fractions.
- given: {gamma: 0.9}
  values: [30510000/2041, 33190000/2041, 38035000/2041, 39705000/2041]
- given: {symbol: gamma}
  thresholds: [(10 - 2√21)/3]
