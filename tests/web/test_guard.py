"""The page answers only its own user, and serves only catalogued files."""

import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.commands import eventually


def ask(address, path, method="GET", body=None, **headers):
    site = urlsplit(address)
    connection = HTTPConnection(site.hostname, site.port, timeout=60)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    connection.request(method, path if path.startswith("/") else site.path + path, body, form | headers)
    response = connection.getresponse()
    content = response.read()
    connection.close()
    return response.status, content, response.headers


def test_it_listens_on_loopback_only(address):
    own = [each for child in psutil.Process().children() for each in child.net_connections() if each.status == "LISTEN"]
    assert [tuple(each.laddr) for each in own] == [("127.0.0.1", urlsplit(address).port)]


@pytest.mark.parametrize("path", ["/", "/preview/1", "/static/page.js", "/wrong/", "/%ff/"])
def test_nothing_is_served_without_the_token(address, path):
    assert ask(address, path)[0] == 403


def test_host_is_checked_but_a_tunnels_port_is_let_through(address):
    assert ask(address, "", Host="photos.example")[0] == 403
    assert ask(address, "", Host="localhost.example:80")[0] == 403
    assert ask(address, "", Host="localhost:8123")[0] == 200


def test_a_change_needs_the_pages_own_origin(home, address):
    form = f"photo={home.photos('id')['cat.jpg']}&do=add+pet"
    assert ask(address, "tags", "POST", form)[0] == 403
    assert ask(address, "tags", "POST", form, Origin="http://127.0.0.1:1")[0] == 403
    assert "pet" not in home.tags("cat.jpg")
    status, _, headers = ask(address, "tags", "POST", form, Host="localhost:8123", Origin="http://localhost:8123")
    assert (status, "pet" in home.tags("cat.jpg")) == (303, True)
    assert headers["Location"] == urlsplit(address).path
    home.run("undo")


def test_only_catalogued_files_are_served_and_only_while_they_are_those_files(home, address):
    path, file_id = home.folder / "cat.jpg", home.photos("id")["cat.jpg"]
    assert ask(address, f"full/{file_id}")[:2] == (200, path.read_bytes())
    for wrong in ("full/999", f"full/{10**30}", f"full/{path}", "static/../session.py", "static/%2e%2e/session.py"):
        assert ask(address, wrong)[0] == 404
    away = path.rename(home.home / "away.jpg")
    path.symlink_to(home.config_file)
    assert ask(address, f"full/{file_id}")[0] == 404
    away.replace(path)


def test_a_video_is_served_in_ranges(home, address):
    ((file_id,),) = home.query("select id from files where path like '%.webm'")
    status, content, headers = ask(address, f"full/{file_id}", Range="bytes=0-3")
    assert (status, content, headers["Content-Type"]) == (206, b"\x1aE\xdf\xa3", "video/webm")


def test_a_page_that_is_out_of_date_decides_nothing(home, address):
    before = home.groups()
    ask(address, "duplicates")
    ask(address, "duplicates", "POST", "step=-1&do=accept", Origin=address.rsplit("/", 2)[0])
    assert b"out of date" in ask(address, "duplicates")[1]
    assert home.groups() == before


def test_the_browser_is_opened_at_an_address_that_works_once(home, address, tmp_path):
    (opener := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/new && mv {tmp_path}/new {tmp_path}/url'
    )
    opener.chmod(0o700)
    server = home.start("browse", env={"BROWSER": str(opener)}, stdout=subprocess.PIPE)
    printed = server.stdout.readline().strip()
    eventually((tmp_path / "url").exists)
    opened = urlsplit((tmp_path / "url").read_text().strip()).path
    answers = [ask(printed, opened) for _ in range(2)]
    server.terminate()
    server.communicate(timeout=30)
    assert (answers[0][2]["Location"], answers[1][0]) == (urlsplit(printed).path, 403)
    assert urlsplit(printed).path not in (opened, urlsplit(address).path)


def test_a_port_that_is_taken_is_a_clear_error(home, address):
    assert "--port" in home.run("browse", "--no-open", "--port", urlsplit(address).port, code=1).stderr
