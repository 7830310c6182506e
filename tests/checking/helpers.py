import exactmdp
from tests.solving.shorthand import model_of

# At γ = 9/10 its values are 490/31 and 530/31.
PAIR = model_of("x: 1/2 x (1), 1/2 y (1); y: 1/4 x (2), 3/4 y (2)")


def claims(model, given, **claimed):
    return exactmdp.check(model, {"given": given, **claimed}).claims


def verdicts(model, given, **claimed):
    return [claim.verdict for claim in claims(model, given, **claimed)]


def is_right(model, given, **claimed):
    return exactmdp.check(model, {"given": given, **claimed}).ok


def causes(model, given, **claimed):
    return " ".join(dict.fromkeys(cause for claim in claims(model, given, **claimed) for cause in claim.causes))
