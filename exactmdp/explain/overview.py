"""A model on its own, with everything that its file says."""

from collections.abc import Mapping

from exactmdp.document.blocks import Document, Paragraph, Section, Table, Text
from exactmdp.document.maths import Name, equal
from exactmdp.exact.formula import GAMMA, Number, symbol
from exactmdp.explain.listing import listed_live, mix_text
from exactmdp.explain.model import model_section
from exactmdp.explain.prose import listed, say, sentences
from exactmdp.explain.style import Style
from exactmdp.explain.voice import Voice
from exactmdp.model.model import Model


def model_document(model: Model, style: Style) -> Document:
    voice = Voice(model, style, symbol(GAMMA))
    if model.discount is None:
        discount = say("The model names no discount factor, so {} stays a symbol.", voice.gamma)
    else:
        discount = say("The discount factor is {}.", equal(voice.gamma, voice.number(model.discount)))
    defaults = listed(
        (equal(Name(name, "parameter"), voice.number(value)) for name, value in model.parameters.items()),
        most=99,
    )
    facts = [
        discount,
        say("Unless set otherwise, {}.", defaults) if defaults else "",
        _by_state(voice, "The run starts with probability {}.", model.start_distribution),
        _by_state(
            voice, "At the end of a horizon the value is {}, and 0 in any other state.", model.final_values
        ),
    ]
    section = model_section(voice, {}, whole=True)
    sections = [section._replace(blocks=[*section.blocks, Paragraph(sentences(facts))])]
    if model.policies and (states := listed_live(voice)):
        rows = [
            [[voice.state(s)], *(mix_text(voice, policy, s) for policy in model.policies.values())]
            for s in states
        ]
        table = Table(
            [[voice.s], *([name] for name in model.policies)], [rows], "l" * (1 + len(model.policies))
        )
        sections.append(Section(["Named policies"], [table]))
    return Document(style.title or model.name or "A Markov decision process", [], [], sections)


def _by_state(voice: Voice, template: str, numbers: Mapping[int, Number]) -> Text:
    entries = [say("{} in {}", voice.number(number), voice.state(state)) for state, number in numbers.items()]
    return say(template, listed(entries, most=30)) if entries else []
