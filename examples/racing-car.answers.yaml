# Value iteration and policy evaluation, as the course's textbook prints them.
- {given: {sweeps: 1}, values: {cool: 2, warm: 1}}
- {given: {sweeps: 2}, values: {cool: 2.75, warm: 1.75}}
- {given: {policy: careful}, values: {cool: 2, warm: 2}}
# The same with no discount.
- {given: {gamma: 1, sweeps: 2}, values: {cool: 3.5, warm: 2.5}}
- {given: {gamma: 1, sweeps: 3}, values: {cool: 5, warm: 4}}
