"""The one command goes on past a benchmark that fails, and keeps a page's tables in their places."""

from benchmarks import __main__ as command
from benchmarks.unit import Result

PAGE = "# Speed\n\n<!-- benchmark: sound -->\n\n| Old |\n|---|\n| 1 |\n\nWords between.\n"


def test_a_failure_costs_only_itself_and_the_tables_replace_the_old_ones(tmp_path, monkeypatch, capsys):
    def measured(name, _content):
        if name == "menu":
            raise RuntimeError("no window")
        return 0.1, [Result("Mixing", 2.0, "U", 1.5, 5.0)] if name == "sound" else [Result("Dials", 1234.5, "ms")]

    (tmp_path / "GLOBAL").mkdir()
    (tmp_path / "GLOBAL" / "tsection.dat").touch()
    (page := tmp_path / "page.md").write_text(PAGE)
    monkeypatch.setattr(command, "_measure_apart", measured)
    for _ in range(2):
        assert command.main([str(tmp_path), "menu", "sound", "cabs", f"--markdown={page}"]) == 1
        assert page.read_text() == (
            "# Speed\n\n<!-- benchmark: sound -->\n\n"
            "| Work | Measured | Target | Peer | Faster by |\n|---|---|---|---|---|\n"
            "| Mixing | 2 U, MISSED | 1.5 U | 5 U | 2.5x |\n\nWords between.\n\n"
            "<!-- benchmark: cabs -->\n\n| Work | Measured |\n|---|---|\n| Dials | 1,234 ms |\n"
        )
    assert "menu failed: RuntimeError: no window" in capsys.readouterr().out
    assert command.main([str(tmp_path), "cabs"]) == 0
