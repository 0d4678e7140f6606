import pytest

from sessionless import FORMS, Warehouse, package_with_the_protocol, write_dialect
from tools import REPOSITORY


@pytest.fixture(params=FORMS)
def warehouse(request, project, monkeypatch):
    """The project, on an engine that has one form of the protocol."""
    if project.engine.name == "postgres" and int(project.sql("show server_version_num")[0][0]) < 150000:
        pytest.skip("PostgreSQL has MERGE only from release 15 on")
    write_dialect(project, request.param)
    project.install(package_with_the_protocol(project.folder / "package_with_the_protocol"))
    yield Warehouse(project, request.param, monkeypatch)
    project.install(REPOSITORY)
