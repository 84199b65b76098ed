"""The dashboard through a real nginx on loopback. Chromium takes any *.localhost for loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from probing.server.health import PATH_VARIABLE, PORT_VARIABLE
from tests.browser.navigation import link_to
from tests.server import free_port, running_server, wait_until_listening

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "sharing.md").read_text(encoding="utf-8")
RECIPE = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
# Neither command has --shared: the host forgot it.
APP = (sys.executable, "-m", "probing", "app")
VISITOR = {
    "ignore_https_errors": True,
    "http_credentials": {"username": "class", "password": "owl"},
}


@pytest.fixture
def nginx(tmp_path):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program or not shutil.which("openssl"):
        pytest.skip("needs nginx and openssl")
    keys = "-x509 -newkey rsa:2048 -nodes -subj /CN=trees -keyout trees.key -out trees.pem"
    subprocess.run(["openssl", "req", *keys.split()], cwd=tmp_path, check=True, capture_output=True)
    hashed = subprocess.check_output(["openssl", "passwd", "-apr1", "owl"], text=True)
    (tmp_path / "parsescope.passwords").write_text(f"class:{hashed}")

    @contextmanager
    def serve(block, server):
        port = free_port()
        block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
        block = block.replace("/etc/nginx", str(tmp_path))
        block = block.replace("http://127.0.0.1:8501", server.url)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {scratch} {block} }}"
        )
        process = subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        try:
            assert wait_until_listening(process, port)
            yield port
        finally:
            process.kill()
            process.wait()

    return serve


def expect_visitors_rights(page):
    page.get_by_role("tab", name="New study").click()
    panel = page.get_by_role("tabpanel", name="New study")
    expect(panel.get_by_text("starting it with --allow studies")).to_be_visible()
    expect(page.locator("input[type=file]")).to_have_count(0)


def container_is_healthy(server, path):
    """Run the Dockerfile's own health check, with the variables that a container would have."""
    dockerfile = (ROOT / "Dockerfile").read_text(encoding="utf-8")
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .*CMD (.*)", dockerfile, re.MULTILINE)[1])
    variables = {PORT_VARIABLE: server.url.rpartition(":")[2], PATH_VARIABLE: path}
    return subprocess.call([sys.executable, *arguments], env=os.environ | variables, cwd=ROOT) == 0


def test_the_manuals_recipe_serves_a_sub_path_to_those_with_the_password(open_page, nginx, capfd):
    start = (*APP, "--browser.serverAddress", "trees.localhost")
    path = re.search(r"--server.baseUrlPath (\w+)", MANUAL)[1]
    block = RECIPE.replace("location / ", re.search(r"`(location /\w+/)`", MANUAL)[1])
    with running_server(start, **{PATH_VARIABLE: path}) as server, nginx(block, server) as port:
        assert server.link.startswith(f"https://trees.localhost/{path}/?key=")
        link = server.link.replace(".localhost", f".localhost:{port}")
        url = link.partition("/?")[0]
        page = open_page(f"{link}&text=Seven+owls+hunt+voles.", **VISITOR)
        expect(page.locator("svg text", has_text="voles").first).to_be_visible()
        link_to(page, "Your study").click()
        expect(page).to_have_url(re.compile(f"^{url}/your_study"))
        page.reload()
        expect_visitors_rights(page)
        keys = [each for each in page.context.cookies() if each["name"].startswith("parsescope")]
        assert [(each["path"], each["secure"]) for each in keys] == [(f"/{path}", True)]

        assert container_is_healthy(server, path)
        assert not container_is_healthy(server, "")

        stranger = open_page("about:blank", ignore_https_errors=True).request
        assert stranger.get(f"https://127.0.0.1:{port}/{path}/").status == 401

        lost = open_page(f"https://other.localhost:{port}/{path}/", **VISITOR)
        expect(lost.get_by_text("--browser.serverAddress other.localhost")).to_be_visible()
    assert "does not answer to the name other.localhost" in capfd.readouterr().err


def test_a_proxy_that_hides_itself_gives_no_rights_of_the_host(open_page, nginx):
    bare = re.sub(r"proxy_set_header (Host|X-Forwarded-)\S* .*", "", RECIPE)
    with running_server(APP) as server, nginx(bare, server) as port:
        expect_visitors_rights(open_page(f"https://localhost:{port}/your_study", **VISITOR))
        host = open_page(f"{server.url}/your_study")
        expect(host.locator("input[type=file]").first).to_be_attached()
