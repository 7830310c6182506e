# A threshold as commonly quoted. Its last digit is one out.
- {given: {symbol: r=-3..0}, thresholds: [-0.0273]}
