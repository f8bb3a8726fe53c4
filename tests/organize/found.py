"""What a catalog answers, by the stems of file names."""

from pathlib import Path


def found(library, *words):
    return [Path(row["path"]).stem for row in library.json("search", *words)]


def events(library):
    """A set of the stems in each event."""
    stems = {}
    for event_id, path in library.query("select event_id, path from photo_events"):
        stems.setdefault(event_id, set()).add(Path(path).stem)
    return {frozenset(members) for members in stems.values()}


def sets(*events):
    return {frozenset(event.split("|")) for event in events}


def xmp(*keywords, date="", face=""):
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:ps="http://ns.adobe.com/photoshop/1.0/"
        xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" ps:DateCreated="{date}" ext:PersonInImage="{face}">
    <dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"""
