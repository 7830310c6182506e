# Exercise 4.1, as commonly quoted from a reader's solution. The last step is not free.
- given: {policy: uniform}
  q: {11: {down: 0}}
