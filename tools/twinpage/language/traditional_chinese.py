"""Traditional Chinese. It is read by turning its characters and terms into Simplified ones."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeVar

from twinpage.language.chinese import Chinese
from twinpage.language.model import Bounds

_TRADITIONAL = (
    "萬億兩點個種層輪條項維類臺張數幾餘時鐘週負減單雙倆補碼將請為這該從並裝設認參變對屬組錄徑檔戶務響應據進線節環"
    "賴統頁鈕擊選擇輸調創刪級編輯載傳導運執啟開結構發測試檢驗證錯誤異敗問題復優權稱說義聲實現須許顯隱樣顏圖標鏡內"
    "長寬狀態誌間緩儲網絡連鏈詢尋過濾訪讀寫獲轉換計處併倉庫簡驟順遞歸歷隊針陣損訓練學習預評徵隨機總紹習監資範規則"
    "語腳瀏覽簽動遠靜當礎見後細詳議圍區別較確繼擴蓋複關閉觸冊遷廢貢獻團場況邏係決記協樹棧鍵邊頂給觀階"
)
_SIMPLIFIED = (
    "万亿两点个种层轮条项维类台张数几余时钟周负减单双俩补码将请为这该从并装设认参变对属组录径档户务响应据进线节环"
    "赖统页钮击选择输调创删级编辑载传导运执启开结构发测试检验证错误异败问题复优权称说义声实现须许显隐样颜图标镜内"
    "长宽状态志间缓储网络连链询寻过滤访读写获转换计处并仓库简骤顺递归历队针阵损训练学习预评征随机总绍习监资范规则"
    "语脚浏览签动远静当础见后细详议围区别较确继扩盖复关闭触册迁废贡献团场况逻系决记协树栈键边顶给观阶"
)
_TO_SIMPLIFIED = str.maketrans(_TRADITIONAL, _SIMPLIFIED)
_TO_TRADITIONAL = str.maketrans(_SIMPLIFIED, _TRADITIONAL)
_TERMS = """
檔案:文件 預設:默认 資料:数据 函式:函数 物件:对象 介面:接口 模組:模块 元件:组件 程式碼:代码 程式:程序
範例:示例 使用者:用户 伺服器:服务 專案:项目 外掛:插件 呼叫:调用 建立:创建 載入:加载 匯入:导入 匯出:导出
支援:支持 效能:性能 字串:字符 陣列:数组 欄位:字段 訊息:消息 資訊:信息 記憶體:内存 快取:缓存 網路:网络
連結:链接
"""
"""Terms that Taiwan and the mainland have different words for, and not only different characters."""

_NAMES = {"zh-CN": "簡體中文", "en": "英文"}
_Value = TypeVar("_Value")


def _add_traditional_keys(table: Mapping[str, _Value]) -> dict[str, _Value]:
    return {**table, **{word.translate(_TO_TRADITIONAL): value for word, value in table.items()}}


class TraditionalChinese(Chinese):
    """Also serves Hong Kong and Macau."""

    code = "zh-TW"
    other_labels = ("繁体中文", "正體中文", "繁體", "繁体", "繁中")
    names = _NAMES
    banner = "本文由{language}原始檔 {link} 產生，請勿手動編輯。"
    generated_banner = (
        r"(?:由|從|根據).{0,200}(?:生成|產生|翻譯).{0,80}(?:不要|勿)(?:手動|直接)?(?:編輯|修改)"
    )
    source_banner = r"^本(?:文件|檔案|文|頁)(?:為|是).{0,12}(?:原始檔|原文)"
    upkeep = "編輯 修改 生成 產生 翻譯 原始檔 覆蓋"
    switch_caption = "語言"
    example = Chinese.example.translate(_TO_TRADITIONAL)
    units = _add_traditional_keys(Chinese.units)
    durations = _add_traditional_keys(Chinese.durations)
    minus = tuple(word.translate(_TO_TRADITIONAL) for word in Chinese.minus)
    bounds = Bounds(
        above="(?:超[過过]|[大多][於于]) ?#",
        at_least="至少.? ?#|#.{0,4}以上",
        below="[少小][於于] ?#",
        at_most="最多.? ?#|#.{0,4}以[下內内]",
    )
    counts = Chinese.counts.translate(_TO_TRADITIONAL)

    def find_keywords(self, text: str) -> list[str]:
        """Convert the text and its terms to Simplified Chinese, and look those up."""
        terms = [simplified for term, simplified in re.findall(r"(\w+):(\w+)", _TERMS) if term in text]
        return super().find_keywords(" ".join([text.translate(_TO_SIMPLIFIED), *terms]))

    def read_spelled_values(self, text: str) -> Iterator[float]:
        """Convert the text to Simplified Chinese, and read its numbers."""
        return super().read_spelled_values(text.translate(_TO_SIMPLIFIED))
