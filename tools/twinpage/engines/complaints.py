"""Tell from a model server's own words what it objects to.

The status alone misleads: an empty balance comes as a 400 or a 429, which otherwise mean "this batch is at
fault" and "try again".
"""

from enum import Enum, auto

from twinpage.runtime.regex import lazy_regex


class Complaint(Enum):
    """What a server objects to."""

    ACCOUNT = auto()
    """The money or an allowance has run out, or the account is closed."""
    THROTTLE = auto()
    """This minute's allowance has run out."""
    SIZE = auto()
    """The request alone is over a minute's allowance, so no pause helps."""
    MODEL = auto()
    """The server has no such model."""
    FIELD = auto()
    """The server does not take some field of the request."""
    CONTENT = auto()
    """A filter objects to some text in the request."""


_ACCOUNT = lazy_regex(
    r"""(?ix)
      insufficient[_\ ](?:balance|credit) | 余额不足            # DeepSeek, OpenRouter, Zhipu
    | billing_(?:error|hard_limit|not_active)                  # Anthropic, OpenAI
    | credit\ balance                                          # Anthropic: "... is too low"
    | reached\ your\ (?:\w+\ ){0,3} usage\ limit               # "... your specified API usage limits"
    | spend_limit | organization\ has\ been\ disabled          # enforced_spend_limit_reached
    | arrearage | paid_?bill_?overdue | FreeTierOnly           # Qwen: PostpaidBillOverdue
    | (?:free|hour|week|month)\ allocated\ quota               # Qwen: "Free allocated quota exceeded"
    | exceeded_current_quota                                   # Kimi
    | budget_exceeded | budget\ has\ been\ exceeded            # a LiteLLM gateway
    """
)
_QUOTA = lazy_regex(r"(?i)insufficient[_ ]quota")
"""At OpenAI this is an empty balance. Qwen sends the same code, and even the same sentence, as a throttle."""
_QWEN = lazy_regex(
    r"""(?ix)
      aliyun | alibabacloud | dashscope     # its host, or a link in its error
    | allocated\ quota | Throttling\.       # its own wording
    """
)
_PER_MINUTE = lazy_regex(r"(?i)per[ -]min|\b[RT]PM\b")
_MODEL = lazy_regex(
    r"""(?ix)
      model_not_found | 模型不存在
    | (?:unknown|invalid|unsupported|not\ a\ valid|no\ such)[_\ ]model     # "Unknown model"
    | supported\ api\ model                                               # "The supported API model names"
    | \bmodel\b\S*(?:\ \S+)?\ (?:(?:does\ |is\ |was\ )?not|doesn't)\ (?:exist|found)
                                                                          # "model 'x' not found"
    """
)
_FIELD = lazy_regex(
    r"""(?ix)
      (?:unknown|unsupported|unrecognized)[_\ ](?:request\ )?(?:parameter|argument|field|value)
                                                    # "Unrecognized request argument"
    | extra\ inputs\ are\ not\ permitted            # a server that checks requests with pydantic
    | enable_thinking                               # Qwen3: "... must be set to false"
    """
)
_CONTENT = lazy_regex(
    r"""(?ix)
      content_(?:filter|policy)         # OpenAI
    | data_?inspection_?failed          # Qwen
    | content\ exists\ risk             # DeepSeek
    """
)


def find_complaint(error: str, status: int, host: str, *, names_a_pause: bool) -> Complaint | None:
    """Return what an error's text complains of, if that is known. `host` helps to tell Qwen apart."""
    if status == 402 or _ACCOUNT.search(error):
        return Complaint.ACCOUNT
    if status == 429 and "request too large" in error.lower():
        return Complaint.SIZE
    if status == 429 and (_QWEN.search(f"{host} {error}") or _PER_MINUTE.search(error)):
        return Complaint.THROTTLE
    if _QUOTA.search(error) and not names_a_pause:
        return Complaint.ACCOUNT
    if _MODEL.search(error):
        return Complaint.MODEL
    if status in (400, 422) and _FIELD.search(error):
        return Complaint.FIELD
    if status in (400, 422) and _CONTENT.search(error):
        return Complaint.CONTENT
    return None
