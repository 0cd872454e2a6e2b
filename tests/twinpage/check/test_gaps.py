from twinpage.check.rules.structure.gaps import find_gaps
from twinpage.check.rules.structure.joins import may_be_joined
from twinpage.language import CHINESE, ENGLISH
from twinpage.markdown.parse.parser import parse_text
from twinpage.sync.align import Group


def gap_before(english):
    lost, kept = parse_text("先保存文件。\n\n然后重启服务。").blocks
    [gap] = find_gaps([Group((lost,), ()), Group((kept,), parse_text(english).blocks)])
    return gap


def test_a_lost_paragraph_may_be_joined_only_to_a_neighbour_with_room_for_it():
    assert may_be_joined(gap_before("Save the file, then restart the service."), (CHINESE, ENGLISH))
    assert not may_be_joined(gap_before("Then restart the service."), (CHINESE, ENGLISH))
