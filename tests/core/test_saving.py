"""What a save keeps of the file that it replaces."""

import os
import subprocess
import sys

import pytest

import workbench as wb
from workbench.core.files import write_bytes


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_save_keeps_the_link_and_the_permissions(tmp_path, mode):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_text("old")
    real.chmod(mode)
    os.utime(real, (0, 0))
    link.symlink_to("real.csv")
    write_bytes(link, b"new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", mode)
    assert real.stat().st_mtime > 0
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_is_a_message_and_leaves_the_old_file(tmp_path):
    (tmp_path / "t.xlsx").write_text("old")
    program = """
import resource, pandas, workbench as wb, openpyxl
save, table = wb.save_table, pandas.DataFrame({"a": range(5000)})
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
for name in ("t.xlsx", "t.csv"):
    try:
        save(table, f"{folder}/{name}")
    except wb.WorkbenchError as error:
        print(error)
"""
    command = [sys.executable, "-c", f"folder = {str(tmp_path)!r}{program}"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (ran.stdout.count("Cannot save"), ran.stderr) == (2, "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_drawing_is_saved_as_its_ending_says(tmp_path):
    from PIL import Image

    drawing = wb.draw_network(wb.load_example("cancer").network)
    drawing.save(tmp_path / "n.png")
    with Image.open(tmp_path / "n.png") as picture:
        assert (picture.format, picture.width) == ("PNG", pytest.approx(2 * drawing.width, abs=1))
        colours = {colour for _, colour in picture.convert("RGB").getcolors(2**20)}
    assert {(255, 255, 255), (0x2F, 0x7F, 0xC1)} <= colours
    with pytest.raises(wb.WorkbenchError, match="png"):
        drawing.save(tmp_path / "n.jpg")
