# The toolbox prints floats, which are judged on 12 digits.
- values: [26.244, 29.484, 33.484]
  policy: [wait, wait, wait]
- given: {gamma: 0.96}
  values: [74.6496, 78.1056, 82.1056]
- given: {policy: [wait, cut, wait]}
  values: [4.47513812154696, 5.02762430939227, 23.17243384704857]
- {given: {horizon: 1}, values: [0., 1., 4.], policy: [wait, cut, wait]}
- {given: {horizon: 2}, values: [0.81, 3.24, 7.24], policy: [wait, wait, wait]}
- {given: {horizon: 3}, values: [2.6973, 5.9373, 9.9373], policy: [wait, wait, wait]}
- {given: {average: true}, gain: 3.24, policy: [wait, wait, wait]}
