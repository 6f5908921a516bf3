"""Phone numbers, and e-mail and chat addresses."""

import re
from collections.abc import Iterator

from tidings.privacy.patterns import Detail, compiled, details, follows, has, precedes

_GAP = r"(?:\) ?|[ \xa0]?[-‐‑–][ \xa0]?| ?\(|[ \xa0./])"
_DIGITS = rf"(?<![\d$£€₹¥])(?<!\d[.,:])(?:\(?\+ ?|\()?\d(?:{_GAP}?\d){{6,40}}"  # seven or more, and no price
_DATE = (
    r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)"  # 2025-03-14
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)?\d\d(?![-/.]?\d)"  # 14.03.2025
)
_AMOUNT = (
    r"(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d"  # 2024-2025
    r"|[1-9]\d{0,2}(?:[ \xa0.]\d{3})*[ \xa0.]\d00"  # 1 200 000
    r"|\d{1,2}\.\d+"  # 14.59951
)
_RANGE = r"[1-9][\d.]*0 ?[-–] ?[1-9][\d.]*0"  # 500-1000
_PHONE_SHAPE = (
    r"^[(0]\d|^\d{3}[/.]?\d{6,9}\Z"  # with an area code
    r"|\b\d{3}[-‐‑– .]\d{4}|\d{4}[- ]\d{4}|^\d{3}(?:[- ]\d{2,3}){2,3}\Z"  # 555 0101, 5555 0101, 555 01 01
)
_HELPLINE_IN_CALL = r"$helpline(?: (?:number|at|on|is))*[ :-]*|(?i:if you need \w+,? (?:call|ring|text)) "
_HELPLINE = rf"{_HELPLINE_IN_CALL}|$organization(?:(?!$personal)[^.!?])*"
_TOLL_FREE_REGIONS = ("US", "GB", "IN", "AU")  # between them: 800, 888, 0800, 0808 and 1800

_AT, _DOT = r"(?:@| ?[\[(]at[\])] ?)", r"(?:\.| ?[\[(]dot[\])] ?)"
_EMAIL = rf"(?<![\w.+-])@?\w[\w.+-]{{0,63}}{_AT}(?:[\w-]{{1,63}}{_DOT}){{1,8}}[^\W\d]{{2,24}}"
_CHAT_HOSTS = (
    r"wa\.me|(?:chat|api)\.whatsapp\.com|t\.me|telegram\.me|signal\.(?:me|group)|m\.me|line\.me|"
    r"discord\.gg|discord\.com/invite|invite\.viber\.com|join\.skype\.com|zello\.(?:com|me)|matrix\.to"
)
_CHAT_LINK = rf"(?i)(?:https?://)?(?<![\w.])(?:www\.)?(?:{_CHAT_HOSTS})/\S*[\w/=-]"
_CHAT_NAME = (
    r"(?i)\b(?:telegram|signal|skype|wechat|snap(?:chat)?|discord|viber|zello|whatsapp|insta(?:gram)?)"
    r"(?:(?: me)?(?: at| on| is)?:? (?=@)| id:? |: (?=\w+[_.\d]))(@?[a-z][\w.#]*\w)"
)


def phones(text: str, is_call: bool) -> Iterator[Detail]:
    """Phone numbers, but for those of helplines. Emergency numbers are too short to be taken for one."""
    owner = _HELPLINE_IN_CALL if is_call else _HELPLINE
    for found in compiled(_DIGITS).finditer(text):
        if (
            _is_phone(found, is_call)
            and not precedes(owner, text, found.start())
            and not _is_toll_free(found[0])
        ):
            yield Detail(*found.span(), "phone")


def addresses(text: str, is_public: bool) -> Iterator[Detail]:
    """E-mail and chat addresses, but for a help point's own, such as info@."""
    for found in compiled(_EMAIL).finditer(text):
        if not (has(r"\.gov\b", found[0]) or (is_public and has("^$role", found[0]))):
            yield Detail(*found.span(), "e-mail")
    yield from details(_CHAT_LINK, text, "chat")
    yield from details(_CHAT_NAME, text, "chat")


def _is_phone(found: re.Match[str], is_call: bool) -> bool:
    number, text = found[0], found.string
    if number.lstrip("(").startswith("+"):
        import phonenumbers

        if phonenumbers.PhoneNumberMatcher(number, None, phonenumbers.Leniency.POSSIBLE).has_next():
            return True
    if (date := compiled(_DATE).match(number)) and len(number) - date.end() < 7:
        return False
    if compiled(_AMOUNT).fullmatch(number):
        return False
    if precedes(r"$before_phone(?: (?:me|us|him|her|at|on|is|al))*\W*", text, found.start()):
        return True
    is_count = has(r"^\d+(?: ?[-–] ?\d+|(?:[ \xa0.]\d{3})+)?\Z", number) and follows(
        " ?$counted", text, found.end()
    )
    if number[0] != "0" and (compiled(_RANGE).fullmatch(number) or (is_count and not is_call)):
        return False
    return is_call or has(_PHONE_SHAPE, number)


def _is_toll_free(number: str) -> bool:
    import phonenumbers

    try:
        readings = [phonenumbers.parse(number, region) for region in _TOLL_FREE_REGIONS]
    except phonenumbers.NumberParseException:
        return False
    # Without its prefix, a free number of one country is a mobile number of another.
    is_marked = has(r"^(?:\+|0|1|\(?8\d\d\D)", number)
    kinds = map(phonenumbers.number_type, readings)
    return is_marked and phonenumbers.PhoneNumberType.TOLL_FREE in kinds
