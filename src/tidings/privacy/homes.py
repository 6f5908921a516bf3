"""What leads to someone's door: house and flat numbers, door codes and exact locations."""

from collections.abc import Iterator

from tidings.privacy.names import WORD, language_of, name_score
from tidings.privacy.patterns import Span, compiled, has, spans

_NUMBER = r"\d{1,5}(?:[/-]\d{1,4}){0,2}(?:-?[A-Za-z](?![^\W\d]))?"  # 14, 14/2, 14B
_ENDS = r"(?![.,:]?\d|%|(?i:st|nd|rd|th)\b)"  # not 14.5, 14:30, 14% or 14th
_HOUSE = rf"(?<![\w$£€-])(?<!\d[.,:/])(?!\d{{3}}-\d{{4}}){_NUMBER}{_ENDS}"  # nor a helpline's 555-0100
# A word of a street's name: Mill, N., St., 5th
_WORD = r"(?:(?!$grammar|$counted)(?:[A-Z]\.|(?i:st|sta|dr|gen)\.|[^\W\d][\w'’-]{0,30}|\d+(?i:st|nd|rd|th)))"
_CAPITALIZED = rf"(?:(?=[A-ZÀ-ÞА-Я\d]){_WORD})"

_STREET_AFTER = (
    rf",? *(?:{_WORD} +){{1,4}}$street(?! (?i:closures?|crews?|blocks?)\b)"  # 14 mill road
    rf"|,? +(?:{_CAPITALIZED} +){{1,3}}(?=[A-Z])$street_if_capital"  # 14 Heron Close
    r"|(?: bis| ter)?,? (?:$street_first|(?:avenue|boulevard|place|quai) d[eu]s? )"  # 14 rue Haute
)
_STREET_BEFORE = (
    rf"(?:$street_first\.? (?:{_WORD} ){{0,3}}{_WORD}"  # calle Los Sauces 14
    rf"|\b[Vv]ia (?:d\w+ |San )?{_CAPITALIZED}"  # via dei Gelsi 14
    r"|$street_ending\.?|(?i:sokak|sok\.|caddesi|cad\.))"  # Uferweg 14
    r",? ?(?:(?i:no|nr|n)[.:º°]? ?|#)?"
)
_STREET_AFTER_IN_CALL = (
    rf",? +(?:{_WORD} +){{1,3}}(?:$street_if_capital|$place)"  # 14 tanyard lane
    r"|,? (?:$flat_in_call|$flat)\W{0,2}\d"  # 14, unit 3
)
_BEFORE_HOUSE_IN_CALL = r"(?:$before_house|@):? |\b(?:Am|An der|Im|Zum) \w+ |#"  # Am Hang 14
_NOT_A_STREET = r" +(?:$date|\w+s (?:$distress|are|were|have))"  # 14 Scots missing
_BEFORE_OTHER_NUMBER = r"(?:$road\.?|$date|\bUS) "  # Route 9; March 14
_AFTER_OTHER_NUMBER = r"[ -]?$counted(?! $street)| $date| ?(?i:block of)"  # 14 people; the 100 block of
_NOT_A_HOME = (
    r"$venue(?:,? (?:located )?at|[,:]| -)? \(?"  # the school at 14 Mill Road
    r"|\bbetween (?:\d+ (?:\w+ ){0,3}and )?"  # between 100 and 900 Mill Road
)
# What follows a word such as "flat": no. 3; #B-12; C
_FLAT = rf"\.?:? ?(?:(?i:no)\.? ?)?#?((?:[A-Za-z]-?)?{_NUMBER}|(?<= )[A-HJ-Z]\b){_ENDS}(?! $counted)"
_BARE_FLAT = r"(?:\bin |\b(?=B\d+ L\d)|(?<=\d ))(\d{1,3}[A-H]|[BL]\d{1,3})\b"  # in 4F; B4 L2, block and lot
_EAST_ASIAN = (
    r"\d{1,4}(?:-\d{1,4}){0,2}(?=号室|号楼|单元|室|番地|호)"  # 302室
    r"|(?<=[路街巷町目])\d{1,4}(?:-\d{1,4}){0,2}(?![\d人名])"  # 中山路14
)
_CODE = (
    r"(?: (?:[^\W\d]+ ){0,4}?(?:is|es|é|est|ist))?[ :=]*"  # "code for the side door is"
    r"([#*]?[A-Z]?\d[\dA-Z#*]{2,9}(?:[ -]\d{2,4}\b){0,2}|\d(?:[ -]\d){3,7})"  # 4471#, C1942, 4 4 7 1
)
_MAPS = r"maps[./?]|osm\.org|openstreetmap\.|w3w\.co|what3words\.|waze\.com|plus\.codes"
LOCATION = (
    r"(?<![\d.])-?\d{1,2}[.,]\d{3,}°? ?[NS]?[,;/ ] ?(?i:lo?ng?\w*[:= ]*)?"  # a latitude
    r"-?\d{1,3}[.,]\d{3,}(?:°? ?[EW]\b)?"  # and its longitude
    r"|\b\d{1,3}° ?\d{1,2}(?:\.\d+)?['′’] ?(?:[\d.]+(?:[\"″”]|'') ?)?[NSEW]?"  # degrees and minutes
    r"|///\w+\.\w+\.\w+"  # what3words
    r"|\b[2-9CFGHJMPQRVWX]{4,8}\+[2-9CFGHJMPQRVWX]{2,3}\b"  # a plus code
    rf"|(?<!\S)(?=\S{{0,40}}(?i:{_MAPS}))(?=\S{{0,60}}/)\S*[\w/]"  # a link to a map
)


def house_numbers(text: str, is_call: bool) -> Iterator[Span]:
    """Numbers of houses and flats. The street stays: it tells a reader where, and not who."""
    language = language_of(text) if is_call else None
    for number in spans(_HOUSE, text, "number"):
        if number.is_after(_BEFORE_OTHER_NUMBER) or number.is_before(_AFTER_OTHER_NUMBER):
            continue
        is_year = has(r"^(?:19|20)\d\d\Z", number.words) and number.is_after(r"(?i:\b(?:the|in|since)) ")
        has_street = (number.is_before(_STREET_AFTER) and not is_year) or number.is_after(_STREET_BEFORE)
        is_home = has_street and (is_call or not number.is_after(_NOT_A_HOME))
        if is_home or (is_call and _is_house_in_call(number, language)):
            yield number
    yield from spans(rf"$flat{_FLAT}|{_EAST_ASIAN}", text, "number")
    if is_call:
        yield from spans(rf"$flat_in_call{_FLAT}|{_BARE_FLAT}", text, "number")


def _is_house_in_call(number: Span, language: str | None) -> bool:
    """A caller often leaves out the word "street"."""
    if number.is_before(_STREET_AFTER_IN_CALL) or number.is_after(_BEFORE_HOUSE_IN_CALL):
        return True
    if language not in ("en", "fil") and number.is_after(rf"\w,? {_CAPITALIZED} "):  # Almirante Roa 55
        return True
    following = compiled(rf" +(?i:[NSEW]\.? )?({WORD})").match(number.text, number.end)
    if following and not number.is_before(_NOT_A_STREET):
        least = 1 if language and not following[1].islower() else 2
        if name_score(following[1], language) >= least or has("[a-cA-C]", number.words):
            return True  # 14 Orchard; 14 bellfern; 14b marsh end
    is_long = len(number.words) > 2 and not number.is_after(r"(?i:toll|stands)[^.]*")
    is_last = number.is_before(rf" (?!$distress){_WORD}(?<!s)(?:[.,]|\Z)")  # 618 willow.
    return is_long and (is_last or number.is_after(r"\bat "))


def door_codes(text: str, is_call: bool) -> Iterator[Span]:
    yield from spans(r"(?:$lock ?(?i:code|pin|combo|combination)|$code(?i: code)?)" + _CODE, text, "code")
    if is_call:
        yield from spans(r"(?<!(?i:zip) )(?<!(?i:area|post) )$code_in_call" + _CODE, text, "code")
