"""What python-docx has no method for: links, shading, borders and page numbers."""

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.styles.style import ParagraphStyle
from docx.table import Table, _Cell, _Row
from docx.text.paragraph import Paragraph
from docx.text.run import Run


def _element(tag: str, *children: BaseOxmlElement, **attributes: object) -> BaseOxmlElement:
    element: BaseOxmlElement = OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def link(paragraph: Paragraph, run: Run, url: str, number: int) -> None:
    """`number` is unique in the document. python-docx would search all earlier links for each new one."""
    paragraph.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, url, f"link{number}", is_external=True)
    anchor = _element("w:hyperlink", run._r)
    anchor.set(qn("r:id"), f"link{number}")
    paragraph._p.append(anchor)


def shade_cell(cell: _Cell, fill: str) -> None:
    cell._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", color="auto", fill=fill))


def shade_run(run: Run, fill: str) -> None:
    run._r.get_or_add_rPr().append(_element("w:shd", val="clear", color="auto", fill=fill))


def rule_on_the_left(style: ParagraphStyle, colour: str) -> None:
    border = _element("w:pBdr", _element("w:left", val="single", sz=18, space=8, color=colour))
    # Word refuses a file whose properties are out of the schema's order.
    style.element.get_or_add_pPr().insert_element_before(border, "w:shd", "w:tabs", "w:spacing", "w:ind", "w:jc")


def rule_between_rows(table: Table, colour: str) -> None:
    rules = (_element(f"w:{side}", val="single", sz=4, space=0, color=colour) for side in ("bottom", "insideH"))
    table._tbl.tblPr.insert_element_before(_element("w:tblBorders", *rules), "w:shd", "w:tblLayout", "w:tblLook")


def keep_whole(row: _Row, *, heading: bool = False) -> None:
    properties = row._tr.get_or_add_trPr()
    properties.append(_element("w:cantSplit"))
    if heading:
        properties.append(_element("w:tblHeader"))


def add_page_number(paragraph: Paragraph) -> None:
    paragraph._p.append(_element("w:fldSimple", paragraph.add_run("1")._r, instr="PAGE"))


def drop_theme(style: ParagraphStyle) -> None:
    """The template's theme fonts and rules would win over those set on the style."""
    for element in style.element.xpath("./w:rPr/w:rFonts | ./w:pPr/w:pBdr"):
        element.getparent().remove(element)
