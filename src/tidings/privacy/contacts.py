"""Phone numbers, and e-mail and chat addresses."""

from collections.abc import Iterator

from tidings.privacy.patterns import Span, compiled, has, spans

_GAP = r"(?:\)[ -]{0,2}| ?[-‐‑–] ?| ?\(|[./]| {1,2})"
_DIGITS = rf"(?<![\d$£€₹¥])(?<!\d[.,:])(?:\(?\+ ?|\()?\d(?:{_GAP}?\d){{6,40}}"  # seven or more, and no price
_DATE = (
    r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)"  # 2025-03-14
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)?\d\d(?![-/.]?\d)"  # 14.03.2025
)
_AMOUNT = (
    r"(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d"  # 2024-2025
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]\d00"  # 1 200 000
    r"|\d{1,2}\.\d+"  # 14.59951
)
_RANGE = r"^[1-9][\d.]*0 ?[-–] ?[1-9][\d.]*0\Z"  # 500-1000
_COUNT = r"^[1-9]\d*(?: ?[-–] ?\d+|(?:[ .]\d{3})+)?\Z"  # 1234567, 120-1350, 1 234 567
_PHONE_SHAPE = (
    r"^\(?[(0+] ?\d|^\d{3}[/.]?\d{6,9}\Z"  # with a country or area code
    r"|\b\d{3}[-‐‑– .]\d{4}|\d{4}[- ]\d{4}|^\d{3}(?:[- ]\d{2,3}){2,3}\Z"  # 555 0101, 5555 0101, 555 01 01
)
_BEFORE_PHONE = r"$before_phone(?: (?i:me|us|him|her|at|on|is|al))*\W*"  # ring me on
# In a call, a number is a helpline's only if nothing but linking words stand between them.
_HELPLINE_IN_CALL = (
    r"$helpline(?: $helpline_link)*[ :(-]*"  # the police non-emergency line on
    r"|(?i:if you need \w+,? (?:call|ring|text)) "
)
_HELPLINE = rf"{_HELPLINE_IN_CALL}|$organization(?:(?!$personal)[^.!?])*"
# 1-888-555-0199; 1800 555 019; 0800 555 0199. Without the gaps it could be another country's mobile number.
_TOLL_FREE = r"^(?:(?:\+?1\W{1,2}|\()?8(?:00|33|44|55|66|77|88)\W{1,2}\d{3}\W\d{4}\Z|1\W?800\W|0800)"

_AT, _DOT = r"(?:@| ?[\[(]at[\])] ?)", r"(?:\.| ?[\[(]dot[\])] ?)"  # ann [at] mail [dot] example
_EMAIL = rf"(?<![\w.+-])@?\w[\w.+-]{{0,63}}{_AT}(?:[\w-]{{1,63}}{_DOT}){{1,8}}[^\W\d]{{2,24}}"
_CHAT = (
    r"(?i:https?://)?(?<![\w.])(?:www\.)?$chat_host/\S*[\w/=-]"  # wa.me/15550100142
    r"|$chat_app(?i:(?: me)?(?: at| on| is)?:? (?=@)| id:? |: (?=\w+[_.\d]))"  # Telegram: @ann
    r"(@?[A-Za-z][\w.#]*\w)"
)


def phones(text: str, is_call: bool) -> Iterator[Span]:
    """Phone numbers, but for those of helplines. Emergency numbers are too short to be taken for one."""
    for number in spans(_DIGITS, text, "phone"):
        is_helpline = number.is_after(_HELPLINE_IN_CALL if is_call else _HELPLINE)
        if not is_helpline and _is_phone(number, is_call) and not has(_TOLL_FREE, number.words):
            yield number


def addresses(text: str, is_public: bool) -> Iterator[Span]:
    """E-mail and chat addresses, but for an organization's own, such as info@ in a public notice."""
    for address in spans(_EMAIL, text, "e-mail"):
        if not (has(r"\.gov\b", address.words) or (is_public and has("^$role", address.words))):
            yield address
    yield from spans(_CHAT, text, "chat")


def _is_phone(number: Span, is_call: bool) -> bool:
    digits = number.words
    date = compiled(_DATE).match(digits)
    if (date and len(digits) - date.end() < 7) or compiled(_AMOUNT).fullmatch(digits):
        return False
    if number.is_after(_BEFORE_PHONE):
        return True
    is_count = has(_COUNT, digits) and number.is_before(" ?$counted")
    return not has(_RANGE, digits) and (is_call or (has(_PHONE_SHAPE, digits) and not is_count))
