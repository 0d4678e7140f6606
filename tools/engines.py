"""Each engine as a dbt target and as a direct connection."""

from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tools.programs import LOOPBACK

Row = tuple[Any, ...]


@dataclass
class Engine:
    """`target` is a dbt target without its schema."""

    target: dict[str, Any]
    _connection: Any = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return str(self.target["type"])

    @property
    def is_lake(self) -> bool:
        return str(self.target.get("path")).startswith("ducklake:")

    def connect(self) -> Any:
        """A new connection on which each statement commits. Drivers load on use: the demo has only one."""
        target = self.target
        if self.name == "duckdb":
            import duckdb

            return duckdb.connect(target["path"], config=target.get("config_options", {}))
        if self.name == "postgres":
            import psycopg2

            connection = psycopg2.connect(**{name: target[name] for name in ("host", "port", "user", "dbname")})
            connection.autocommit = True
            return connection
        import trino

        return trino.dbapi.Connection(
            target["host"],
            target["port"],
            user=target["user"],
            catalog=target["database"],
            http_scheme=target["http_scheme"],
            timezone="UTC",
        )

    def query(self, sql: str) -> list[Row]:
        self._connection = self._connection or self.connect()
        cursor = self._connection.cursor()
        try:
            cursor.execute(sql)
            if self.name == "postgres" and cursor.description is None:
                return []
            return [tuple(row) for row in cursor.fetchall()]
        finally:
            cursor.close()

    def close(self) -> None:
        """Let go of the database, so that another process can open a DuckDB file."""
        if self._connection:
            self._connection.close()
            self._connection = None
        if self.name == "duckdb":
            from dbt.adapters.duckdb.connections import DuckDBConnectionManager

            DuckDBConnectionManager.close_all_connections()


def duckdb_engine(path: Path, **options: Any) -> Engine:
    return Engine({"type": "duckdb", "path": str(path), **options})


def ducklake_engine(path: Path) -> Engine:
    """The extension comes from a Python package, so DuckDB has nothing to download."""
    import duckdb

    options: dict[str, Any] = {"extension_directory": str(path.parent), "autoinstall_known_extensions": False}
    extension = files("duckdb_extension_ducklake") / f"extensions/v{duckdb.__version__}/ducklake.duckdb_extension"
    duckdb.connect(config=options).install_extension(str(extension))
    return Engine({"type": "duckdb", "path": f"ducklake:{path}", "config_options": options})


def postgres_engine(port: int) -> Engine:
    address = {"host": LOOPBACK, "port": port}
    return Engine({"type": "postgres", **address, "user": "postgres", "password": "", "dbname": "postgres"})


def trino_engine(url: str) -> Engine:
    """From `http://user@host:port/catalog`."""
    parts = urlsplit(url)
    return Engine(
        {
            "type": "trino",
            "method": "none",
            "cert": True,
            "http_scheme": parts.scheme,
            "host": parts.hostname,
            "port": parts.port or 8080,
            "user": parts.username or "dedup",
            "database": parts.path.strip("/") or "iceberg",
            "timezone": "UTC",
        }
    )
