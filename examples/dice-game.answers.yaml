- {given: {policy: in=stay}, values: {in: 12}}
- {given: {policy: in=quit}, values: {in: 10}}
- policy: {in: stay}
- given: {policy: in=stay, symbol: gamma}
  values: {in: 4/(1 - 2γ/3)}
