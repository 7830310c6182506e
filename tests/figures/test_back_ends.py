import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from exactmdp.document.blocks import Strong
from exactmdp.document.maths import Chain, Name, Num, Script, Symbol
from exactmdp.document.scene import Scene, Stroke
from exactmdp.figures.diagram import transition_diagram
from exactmdp.figures.grid import grid_world
from exactmdp.figures.lettering import label
from exactmdp.figures.plot import Band, Curve, Mark, plot
from exactmdp.model.model import Grid
from exactmdp.render import svg, tikz
from tests.figures.samples import AWKWARD, MAINTENANCE, choosing, cycle, labels, random_model, show

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def scenes():
    curves = [Curve([Name(name, "state")], [(0, 1e-9), (1, 1e300)], True, 0) for name in AWKWARD[:6]]
    return [
        transition_diagram(MAINTENANCE, show, choosing(0, 0, 1, 0)),
        transition_diagram(replace(cycle(10), states=AWKWARD), show),
        transition_diagram(random_model(9), show),
        grid_world(Grid([[0, None, 1]], {}), {0: [["50%"]]}, {0: "↑↓←→"}, {1}, AWKWARD),
        plot(curves, [Symbol("γ")], ["<V>"], marks=[Mark(0.5, ["#"])] * 9, bands=[Band(0, 0.5, ["a & b"])]),
    ]


def shown(*text):
    root = ElementTree.fromstring(svg.picture(Scene([label(0, text)])))
    return "".join(root.find(f"{SVG}text").itertext()).replace("\u200b", "")


def test_svg_is_well_formed_and_self_contained(scenes):
    for scene in scenes:
        root = ElementTree.fromstring(svg.picture(scene))
        tags = {element.tag.removeprefix(SVG) for element in root.iter()}
        assert tags <= {"svg", "rect", "path", "polygon", "text", "tspan"}
        assert not any("id" in element.attrib for element in root.iter())
        left, top, width, height = map(float, root.get("viewBox").split())
        written = root.findall(f"{SVG}text")
        assert len(written) == len(labels(scene))
        assert all(0 < float(at.get("x")) - left < width and 0 < float(at.get("y")) - top < height for at in written)


@pytest.mark.parametrize("name", [*AWKWARD, "</text><script>", "&amp;", '"]]>'])
def test_names_stay_text_in_svg(name):
    assert shown(name) == shown(Name(name, "action")) == shown(Strong(name)) == name
    assert shown(Chain(Script(Symbol("V"), Name(name, "state")), (("<", Num("1")),))) == f"V{name} < 1"


def test_svg_spells_out_what_xml_forbids():
    assert shown("a\x00b") == "a[U+0000]b"


def test_up_is_up_in_both_back_ends():
    scene = Scene([Stroke((0, 2.54j))])
    assert 'd="M0,0L0,-72.27"' in svg.picture(scene)
    assert "(0,0) -- (0,2.54);" in tikz.picture(scene, 345, 500)


@pytest.mark.needs("pdflatex")
def test_tikz_compiles_in_a_frame_and_fits_the_room_it_is_given(scenes, tmp_path):
    cases = [(scene, *room) for scene in scenes for room in ((230, 240), (300, 190))]
    measured = r"\begin{frame}\sbox0{%s}\typeout{size \the\wd0 \space\the\dimexpr\ht0+\dp0}\usebox0\end{frame}"
    source = [
        r"\documentclass{beamer}\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,tikz}",
        r"\usetikzlibrary{arrows.meta}\begin{document}",
        *(measured % tikz.picture(*case) for case in cases),
        r"\end{document}",
    ]
    (tmp_path / "figures.tex").write_text("\n".join(source), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "figures.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout
    sizes = re.findall(r"size ([\d.]+)pt ([\d.]+)pt", run.stdout)
    for (wide, tall), (_, width, height) in zip(sizes, cases, strict=True):
        assert 0 < float(wide) <= width and 0 < float(tall) <= height
