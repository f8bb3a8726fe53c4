import pytest

from tests.photos import save

LISBON, PORTO = (38.71, -9.14), (41.15, -8.61)


@pytest.fixture
def trip(library):
    """Three photos of a morning in Lisbon, two of a day in Porto, and one of home a year before."""
    for name, path, taken_at, gps in (
        ("cat", "Portugal2024/cat.jpg", "2024:05:01 09:00:00", LISBON),
        ("coffee", "Portugal2024/Café Brasileira.jpg", "2024:05:01 09:02:00", LISBON),
        ("flower", "Portugal2024/flower.jpg", "2024:05:01 09:05:00", LISBON),
        ("pagoda", "Portugal2024/tower.jpg", "2024:05:03 15:00:00", PORTO),
        ("rocket", "Portugal2024/rocket.jpg", "2024:05:03 15:01:00", PORTO),
    ):
        save(name, library.folder / path, taken_at=taken_at, gps=gps, camera="Canon EOS R6")
    save("astronaut", library.folder / "house/portrait.jpg", taken_at="2023:12:25 18:00:00", camera="Pixel 8")
    library.scan()
    return library
