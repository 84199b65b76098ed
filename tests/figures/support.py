"""Reading a drawn picture back."""

from xml.etree import ElementTree


def word_places(svg):
    """The x of each word of an arc diagram, in the order of the sentence."""
    forms = ElementTree.fromstring(svg).iterfind(".//*[@class='form']")
    return [float(form.get("x")) for form in forms]
