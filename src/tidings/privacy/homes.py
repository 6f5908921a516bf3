"""What leads to someone's door: house and flat numbers, door codes and exact locations."""

from collections.abc import Iterator

from tidings.privacy.patterns import Detail, compiled, details, follows, has, precedes, reads_as_english

_NUMBER = r"\d{1,5}(?:[/-]\d{1,4}){0,2}(?:-?[A-Za-z](?![^\W\d]))?"  # 14, 14/2, 14B
_ENDS = r"(?![.,:]?\d|%|(?i:st|nd|rd|th)\b)"  # not 14.5, 14:30, 14% or 14th
_HOUSE = rf"(?<![\w$£€/-])(?<!\d[.,:]){_NUMBER}{_ENDS}"
_WORD = r"(?:(?!$grammar|$counted)(?:[A-Z]\.|(?i:st|sta|dr|gen)\.|[^\W\d][\w'’-]{0,30}|\d+(?i:st|nd|rd|th)))"
_CAPITALIZED = rf"(?:(?=[A-ZÀ-ÞА-Я\d]){_WORD})"

_STREET_AFTER = (
    rf",? ?(?:{_WORD} ){{1,4}}$street(?! (?i:closures?|crews?|blocks?)\b)"  # 14 mill road
    rf"|,? (?:{_CAPITALIZED} ){{1,3}}(?=[A-Z])$street_if_capital"  # 14 Heron Close
    r"|(?: bis| ter)?,? (?:$street_first|Via [A-Z]|(?:avenue|boulevard|place|quai) d[eu]s? )"  # 14 rue Haute
)
_STREET_BEFORE = (
    rf"(?:$street_first\.? (?:{_WORD} ){{0,3}}{_WORD}"  # calle Los Sauces 14
    rf"|\b[Vv]ia (?:d\w+ |San )?{_CAPITALIZED}"  # via dei Gelsi 14
    r"|$street_ending\.?|(?i:sokak|sok\.|caddesi|cad\.))"  # Uferweg 14
    r",? ?(?:(?i:no|nr|n)[.:º°]? ?|#)?"
)
_STREET_AFTER_IN_CALL = (
    rf",? (?:{_WORD} ){{1,3}}(?:$street_if_capital|$place)"  # 14 tanyard lane
    r"|,? (?:$flat_in_call|$flat)\W{0,2}\d"  # 14, unit 3
)
# 14 Bellfern, but not 14 Scots missing
_BARE_STREET_AFTER = rf" (?!$date|$plea|$distress|\d){_CAPITALIZED}\b(?!(?<=s) (?:$distress|are|were|have))"
_BEFORE_HOUSE_IN_CALL = r"(?i:\b(?:address|number|outside)|@):? |\b(?:Am|An der|Im|Zum) \w+ |#"
_NOT_A_HOME = (
    r"$venue(?:,? (?:located )?at|[,:]| -)? \(?"  # the school at 14 Mill Road
    r"|\bbetween (?:\d+ (?:\w+ ){0,3}and )?"  # between 100 and 900 Mill Road
)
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
_LOCATION = (
    r"(?<![\d.])-?\d{1,2}[.,]\d{3,}°? ?[NS]?[,;/ ] ?(?i:lo?ng?\w*[:= ]*)?"  # a latitude
    r"-?\d{1,3}[.,]\d{3,}(?:°? ?[EW]\b)?"  # and its longitude
    r"|\b\d{1,3}° ?\d{1,2}(?:\.\d+)?['′’] ?(?:[\d.]+(?:[\"″”]|'') ?)?[NSEW]?"  # degrees and minutes
    r"|///\w+\.\w+\.\w+"  # what3words
    r"|\b[2-9CFGHJMPQRVWX]{4,8}\+[2-9CFGHJMPQRVWX]{2,3}\b"  # a plus code
    rf"|(?<!\S)(?=\S{{0,40}}(?i:{_MAPS}))(?=\S{{0,60}}/)\S*[\w/]"  # a link to a map
)


def house_numbers(text: str, is_call: bool) -> Iterator[Detail]:
    """Numbers of houses and flats. The street stays: it tells a reader where, and not who."""
    is_english = reads_as_english(text)
    for found in compiled(_HOUSE).finditer(text):
        start, end = found.span()
        if precedes(r"(?:$road\.?|$date|\bUS) ", text, start):
            continue
        if follows(r"[ -]?$counted(?! $street)| $date| ?(?i:block of)", text, end):
            continue
        if not is_call and precedes(_NOT_A_HOME, text, start):
            continue
        is_year = has(r"^(?:19|20)\d\d\Z", found[0]) and precedes(r"(?i:\b(?:the|in|since)) ", text, start)
        is_house = (follows(_STREET_AFTER, text, end) and not is_year) or precedes(
            _STREET_BEFORE, text, start
        )
        if is_house or (is_call and _is_house_in_call(text, start, end, is_english)):
            yield Detail(start, end, "number")
    yield from details("$flat" + _FLAT, text, "number")
    yield from details(_EAST_ASIAN, text, "number")
    if is_call:
        yield from details("$flat_in_call" + _FLAT, text, "number")
        yield from details(_BARE_FLAT, text, "number")


def _is_house_in_call(text: str, start: int, end: int, is_english: bool) -> bool:
    """A caller often leaves out the word "street"."""
    if follows(_STREET_AFTER_IN_CALL, text, end) or precedes(_BEFORE_HOUSE_IN_CALL, text, start):
        return True
    if not is_english:  # Almirante Roa 55
        return precedes(rf"\w,? {_CAPITALIZED} ", text, start)
    if follows(_BARE_STREET_AFTER, text, end):
        return True
    is_long = end - start > 2 and not precedes(r"(?i:toll|stands)[^.]*", text, start)
    is_last = follows(rf" (?!$distress){_WORD}(?<!s)(?:[.,]|\Z)", text, end)
    return is_long and (is_last or precedes(r"\bat ", text, start))


def door_codes(text: str, is_call: bool) -> Iterator[Detail]:
    yield from details(r"(?:$lock ?(?i:code|pin|combo|combination)|$code(?i: code)?)" + _CODE, text, "code")
    if is_call:
        yield from details(r"(?<!(?i:zip) )(?<!(?i:area|post) )$code_in_call" + _CODE, text, "code")


def locations(text: str) -> Iterator[Detail]:
    return details(_LOCATION, text, "location")
