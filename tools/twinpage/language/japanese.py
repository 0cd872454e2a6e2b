"""Japanese."""

import re
from collections.abc import Iterator

from twinpage.language import han
from twinpage.language.model import Bounds, Language
from twinpage.language.scripts import HAN, KANA
from twinpage.language.units import TIME_READINGS, Reading, or_times, read_hour, times
from twinpage.language.vocabulary import Vocabulary

_LETTER = f"[{HAN}{KANA}々]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[、。！？・]|[ \w]{{1,24}}(?={_LETTER}))*"
"""Japanese text with its punctuation, and any short Latin terms inside it."""
_CLAUSE_LENGTH = 8
_CLAUSE_HIRAGANA = 3
_IMPLIED_VALUES: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(("ゼロ", "ない", "なし", "空"), (0,)),
    **dict.fromkeys(("ひと", "最初", "初", "単", "各", "毎", "ごと", "ワン", "シングル"), (1,)),
    **dict.fromkeys(("ふた", "両", "双", "倍", "ペア", "ダブル"), (2,)),
    **dict.fromkeys(("みっつ", "サード", "トリプル"), (3,)),
    "半": (0.5, 50, 1, 2, 30),
}
"""Words that are no numerals, but that a translation may render as one."""
_DURATIONS = {"ミリ秒": "ms", "秒": "s", "分": "min", "時間": "h", "日間": "d"}
_UNITS: dict[str, Reading] = {
    **{word: times(han.parse_numeral(word)) for word in ("千", "万", "十万", "百万", "千万", "億", "千億")},
    **{word: TIME_READINGS[symbol] for word, symbol in _DURATIONS.items()},
    "兆": times(10**12),
    "日": or_times(24),
    "週": or_times(7),
    "年": or_times(12),
    "割": or_times(10),
    "時": read_hour,
}
_VOCABULARY = Vocabulary("""
インストール:install 設定:config,set 構成:config デフォルト:default 既定:default パラメータ:parameter
引数:argument 関数:function メソッド:method 変数:variable 型:type オブジェクト:object プロパティ:property
属性:attribute インターフェ:interface モジュール:module コンポーネント:component ファイル:file
ディレクトリ:directory フォルダ:folder パス:path コマンド:command コード:code 例:example
ドキュメント:document バージョン:version ユーザー:user サービス:service サーバ:server クライアント:client
リクエスト:request レスポンス:response データ:data モデル:model タスク:task プロジェクト:project
プロセス:process ノード:node クラスタ:cluster 環境:environment 依存:dependency プラグイン:plugin ツール:tool
システム:system アプリ:application プログラ:program ページ:page ボタン:button クリック:click 選択:select
オプション:option 入力:input 出力:output 返:return 呼び出:call 作成:create 削除:delete,remove 追加:add
変更:change 更新:update 編集:edit 保存:save 読み込:load ダウンロード:download インポート:import
エクスポート:export 実行:run 起動:start 開始:start 停止:stop 終了:end ビルド:build デプロイ:deploy
リリース:release テスト:test デバッグ:debug 確認:check 検証:validate エラー:error 例外:exception 失敗:fail
成功:success 警告:warning 注意:note ヒント:tip 問題:problem,issue 修正:fix サポート:support 最適化:optimize
パフォーマンス:performance セキュリティ:security 権限:permission 認証:authenticate パスワード:password
名前:name 説明:description 定義:define 実装:implement 使用:use 含:contain,include 提供:provide
必要:need,require 無効:disable 有効:enable 表示:show,display スタイル:style 色:color テーマ:theme
アイコン:icon 画像:image タイトル:title 見出し:heading コンテンツ:content 内容:content テキスト:text
文字列:string リスト:list 一覧:list 配列:array テーブル:table フィールド:field 要素:element
インデックス:index サイズ:size 状態:state,status イベント:event メッセージ:message ログ:log 時間:time
メモリ:memory キャッシュ:cache ネットワーク:network ポート:port 接続:connect リンク:link クエリ:query
検索:search フィルタ:filter アクセス:access 送信:send 受信:receive 取得:get 生成:generate 変換:convert
処理:process,handle レンダリング:render マージ:merge コミット:commit ブランチ:branch リポジトリ:repository
結果:result 形式:format フォーマット:format 構造:structure 操作:operation 手順:step 参照:reference
機能:feature 概要:overview ガイド:guide 開発:develop 管理:manage リソース:resource インスタンス:instance
モード:mode テンプレート:template ルール:rule 言語:language フレームワーク:framework 構文:syntax
スクリプト:script ブラウザ:browser レイアウト:layout メニュー:menu ラベル:label タグ:tag 自動:automatic
手動:manual ローカル:local グローバル:global 静的:static 動的:dynamic 現在:current 基本:basic 複数:multiple
すべて:all 最初:first 最後:last 場合:if 以下:following 情報:information 詳細:detail 重要:important
推奨:recommend 制限:limit 指定:specify カスタム:custom 初期:initial 拡張:extend 上書き:override コピー:copy
移行:migrate 互換:compatible 非推奨:deprecate コミュニティ:community レベル:level 記録:record
コンテナ:container プロトコル:protocol 値:value キー:key クラス:class ライブラリ:library パッケージ:package
サイト:site 新し:new
""")


class Japanese(Language):
    """Has its own units and reads Han numerals, so it never loads CLDR for numbers."""

    code = "ja"
    inflects = False
    other_labels = ("日本語版", "日文", "日语")
    banner = "このページは{language}の原文 {link} から生成されています。手で編集しないでください。"
    generated_banner = r"から.{0,20}(?:生成|翻訳).{0,80}(?:編集|変更|修正)(?:しないで|禁止)"
    source_banner = r"^この(?:ファイル|文書|ドキュメント|ページ)[はが].{0,12}(?:原文|原本)"
    upkeep = "編集 変更 修正 生成 翻訳 原文 原本 上書き"
    switch_caption = "言語"
    sentence_end = r"(?:[。！？]+[」』）]*|[.!?]\s)\s*(?=[^\s」』）])"
    unfinished = "[をがはのでてにやっまれさあぎわめり]|(?<![こあ])と|(?<![な出返渡消])し"
    finished = "ます|です|ました|ません|ください"
    noun_items = True
    example = r"(?:例|例えば|たとえば|エラー|出力|入力)[、：:]?\s?"
    wordiness = 1.0
    decimal = "."
    units = _UNITS
    durations = _DURATIONS
    minus = ("マイナス", "負の")
    counts_in_digits = True
    bounds = Bounds(
        above="#.{0,4}を超", at_least="#.{0,4}以[上降]", below="#.{0,4}未満", at_most="#.{0,4}以[下内]"
    )
    counts = rf"(?!一[^十百千万])(?<![数何]){han.NUMERAL}(?=[つ個回種倍件行列])"

    def find_clauses(self, text: str) -> Iterator[str]:
        """Yield the runs with several hiragana. Those make the grammar, and names and terms have none."""
        for run in re.findall(_RUN, text):
            if len(run) >= _CLAUSE_LENGTH and len(re.findall("[ぁ-ゖ]", run)) >= _CLAUSE_HIRAGANA:
                yield run

    def find_keywords(self, text: str) -> list[str]:
        """Translate the everyday technical words of a text."""
        return _VOCABULARY.find_english(text)

    def read_spelled_values(self, text: str) -> Iterator[float]:
        """Yield the values of the Han numerals, and of words such as ペア that imply a number."""
        for numeral in re.findall(han.NUMERAL, text):
            if len(numeral) <= han.LONGEST_NUMERAL:
                yield han.parse_numeral(numeral)
        for word, values in _IMPLIED_VALUES.items():
            if word in text:
                yield from values
