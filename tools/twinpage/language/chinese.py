"""Simplified Chinese."""

import re
from collections.abc import Iterator

from twinpage.language import han
from twinpage.language.model import Bounds, Language
from twinpage.language.scripts import HAN, HAN_SIZE
from twinpage.language.units import Reading, or_times, read_hour, times
from twinpage.language.vocabulary import Vocabulary

_HAN = f"[{HAN}]"
_RUN = rf"{_HAN}(?:{_HAN}|[，。；：！？、]|[ \w]{{1,24}}(?={_HAN}))*"
"""Chinese text with its punctuation, and any short Latin terms inside it."""
_PUNCTUATED_CLAUSE_LENGTH = 6  # Han characters
_UNPUNCTUATED_CLAUSE_LENGTH = 10
_SPELLED_NUMBER = rf"({han.NUMERAL})(?:点([零一二三四五六七八九]+))?([成折]?)"  # 三点五, 八折
_IMPLIED_VALUES: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(("首", "单", "每", "反码"), (1,)),
    **dict.fromkeys(("双", "俩", "翻倍", "加倍", "平方", "补码"), (2,)),
    "半": (0.5, 50, 1, 2, 30),
    "立方": (3,),
    "百分百": (100,),
}
"""Words that are no numerals, but that a translation may render as one."""
_GRAMMAR_WORD = r"[的了是在或将把被请为就也这该到从不以并將請為這該從並]"
_VOCABULARY = Vocabulary("""
安装:install 配置:config 设置:set 默认:default 参数:parameter,argument 函数:function 方法:method
变量:variable 类型:type 对象:object 属性:property,attribute 接口:interface 模块:module 组件:component
文件:file 目录:directory 路径:path 命令:command 代码:code 示例:example 例如:example 文档:document
版本:version 用户:user 服务:service,server 客户:client 请求:request 响应:response 数据:data 模型:model
任务:task 项目:project 流程:process 进程:process 线程:thread 节点:node 集群:cluster 环境:environment
依赖:dependency 插件:plugin 工具:tool 系统:system 应用:application 程序:program 页面:page 按钮:button
点击:click 选择:select 选项:option 输入:input 输出:output 返回:return 调用:call 创建:create
删除:delete,remove 移除:remove 添加:add 新增:add 修改:modify,change 更新:update 升级:upgrade 编辑:edit
保存:save 加载:load 下载:download 上传:upload 导入:import 导出:export 运行:run 执行:execute 启动:start
开始:start 停止:stop 结束:end 构建:build 部署:deploy 发布:release 测试:test 调试:debug 检查:check
验证:validate,verify 错误:error 异常:exception 失败:fail 成功:success 警告:warning 注意:note 提示:tip
问题:problem,issue,question 修复:fix 支持:support 优化:optimize 性能:performance 安全:security
权限:permission 认证:authenticate 密码:password 登录:login 名称:name 名字:name 描述:description
说明:description 定义:define 声明:declare 实现:implement 使用:use 包含:contain,include 提供:provide
需要:need,require 必须:must 允许:allow 禁用:disable 启用:enable 显示:show,display 隐藏:hide 样式:style
颜色:color 主题:theme 图标:icon 图片:image 镜像:image 图像:image 标题:title 内容:content 文本:text
字符:character,string 数字:number 数量:number 列表:list 数组:array 字典:dictionary 表格:table 表单:form
字段:field 元素:element 索引:index 长度:length 大小:size 宽度:width 高度:height 位置:position
状态:state,status 事件:event 消息:message 日志:log 时间:time 日期:date 空间:space 内存:memory 缓存:cache
存储:store 网络:network 地址:address 端口:port 连接:connect 链接:link 查询:query 搜索:search
查找:search,find 排序:sort 过滤:filter 插入:insert 访问:access 读取:read 写入:write 发送:send 接收:receive
获取:get 生成:generate 转换:convert 计算:compute,calculate 处理:process,handle 解析:parse 渲染:render
合并:merge 提交:commit,submit 分支:branch 仓库:repository 结果:result 格式:format 结构:structure
算法:algorithm 复杂:complex 简单:simple 操作:operation 步骤:step 顺序:order 循环:loop 递归:recursion
迭代:iterate 遍历:traverse 条件:condition 队列:queue 指针:pointer 引用:reference 参考:reference 哈希:hash
矩阵:matrix 向量:vector 概率:probability 分布:distribution 梯度:gradient 损失:loss 权重:weight 训练:train
学习:learn 预测:predict 评估:evaluate 样本:sample 特征:feature 功能:feature 特性:feature 随机:random
平均:average 最大:maximum 最小:minimum 效率:efficiency 公式:formula 方程:equation 证明:proof 总结:summary
小结:summary 介绍:introduction 简介:introduction 概述:overview 教程:tutorial 指南:guide 练习:exercise
章节:chapter 背景:background 目标:target,goal 设计:design 开发:develop 管理:manage 控制:control
监控:monitor 资源:resource 实例:instance 模式:mode 模板:template 规则:rule 策略:strategy 框架:framework
语言:language 语法:syntax 脚本:script 浏览:browser 路由:route 布局:layout 菜单:menu 标签:label,tag
自动:automatic 手动:manual 本地:local 远程:remote 全局:global 静态:static 动态:dynamic 异步:async
同步:sync 并行:parallel 并发:concurrent 当前:current 基本:basic 基础:basic 高级:advanced 常见:common
可选:optional 不同:different 相同:same 多个:multiple 所有:all 每个:each 其他:other 第一:first 最后:last
如果:if 因为:because 但是:but 然后:then 之前:before 之后:after 如何:how 是否:whether 以下:following
下面:below 上面:above 信息:information 细节:detail 详细:detail 重要:important 推荐:recommend
建议:recommend 限制:limit 范围:range 区别:difference 比较:compare 优点:advantage 缺点:disadvantage
影响:affect 避免:avoid 确保:ensure 指定:specify 自定:custom 初始:initial 继承:inherit 扩展:extend
替换:replace 覆盖:override 复制:copy 移动:move 打开:open 关闭:close 触发:trigger 回调:callback
注册:register 迁移:migrate 兼容:compatible 废弃:deprecate 贡献:contribute 社区:community 团队:team
工作:work 过程:process 场景:scenario 情况:case 部分:part 级别:level 逻辑:logic 关系:relation 分析:analyze
解决:solve 理解:understand 表示:represent 记录:record 历史:history 完成:complete 等待:wait 超时:timeout
重试:retry 取消:cancel 确认:confirm 增加:increase 减少:reduce 快速:quick 直接:direct 原因:reason
答案:answer 容器:container 代理:proxy 协议:protocol 树:tree 栈:stack 堆:heap 图:graph,figure 值:value
键:key 类:class 库:library 包:package 行:line,row 列:column 层:layer 左:left 右:right 根:root 新:new
二:two,second 两:two 三:three,third 四:four 五:five 段:paragraph 项:item 步:step 边:edge 顶点:vertex
整数:integer 二叉:binary 链表:linked 序列:sequence 区间:interval 交换:swap 相等:equal 等于:equal 大于:greater
小于:less 假设:assume,suppose 给定:given 观察:observe 所示:shown 因此:therefore 然而:however 首先:first
""")
"""Everyday words of technical writing. They tell similar blocks apart."""


_MAGNITUDES = ("万", "十万", "百万", "千万", "亿", "十亿", "百亿", "千亿", "万亿")
_UNITS: dict[str, Reading] = {
    **{word: times(han.parse_numeral(word)) for word in _MAGNITUDES},
    **dict.fromkeys(("多万", "余万"), times(10**4)),
    **dict.fromkeys(("多亿", "余亿"), times(10**8)),
    "百": or_times(100),
    "千": or_times(1000),
    "w": or_times(10**4),
    "秒": or_times(1000),
    "分钟": or_times(60),
    **dict.fromkeys(("小时", "个小时"), or_times(60, 3600)),
    "天": or_times(24),
    "周": or_times(7),
    "年": or_times(12),
    "年代": lambda value: (value, 1900 + value, 2000 + value),  # 80年代 is the 1980s
    "点": read_hour,
    "成": or_times(10),
    "折": lambda paid: (paid, paid * 10, 100 - paid * 10, 100 - paid),  # 8折 is 80%, or 20% off
}
_DURATIONS = {"毫秒": "ms", "秒": "s", "分钟": "min", "小时": "h", "个小时": "h", "天": "d"}
_NAMES = {"zh-CN": "中文", "en": "英文"}


class Chinese(Language):
    """Has its own units and reads Han numerals, so it never loads CLDR for numbers."""

    code = "zh-CN"
    inflects = False
    other_labels: tuple[str, ...] = ("中文", "简体", "中文版", "中文文档", "simplified chinese")
    names = _NAMES
    banner = "本文由{language}源文件 {link} 生成，请勿手动编辑。"
    generated_banner = (
        r"(?:由|从|根据).{0,200}(?:生成|翻译).{0,80}(?:请勿|不要|勿)(?:手动|手工|直接)?(?:编辑|修改)"
    )
    source_banner = r"^本(?:文件|文档|文|页)(?:为|是).{0,12}(?:源文件|原文)"
    upkeep = "编辑 修改 生成 翻译 源文件 覆盖"
    switch_caption = "语言|版本"
    sentence_end = r"(?:[。！？]+[”’）」]*|[.!?]\s)\s*(?=[^\s”’）」])"
    example = r"(?:如|提示|报错|错误|输出|输入|显示)[，：:]?\s?"
    wordiness = 1.0
    decimal = "."
    units = _UNITS
    durations = _DURATIONS
    minus: tuple[str, ...] = ("负", "零下", "减", "减去")
    bounds = Bounds(
        above="(?:超过|大于|多于) ?#",
        at_least="至少.? ?#|#.{0,4}以上",
        below="(?:少于|小于) ?#",
        at_most="最多.? ?#|#.{0,4}以[下内]",
    )
    counts = (
        rf"(?<=第){han.NUMERAL}"  # 第三
        rf"|(?:(?<=方法)|(?<=方案)|(?<=步骤)|(?<=阶段)){han.NUMERAL}(?!{_HAN})"  # 步骤二
        # 三个, but not 一个, which is also "a", or the vague 两三个 and 几十个
        rf"|(?!一[^十百千万])(?<![{''.join(han.DIGITS)}十百千万几数]){han.NUMERAL}"
        r"(?=[个种次行列位层轮步条项维倍天类台份张篇])"
    )

    def size(self, text: str) -> float:
        """Estimate the size, taking every character outside ASCII for a Han character."""
        # A Han character takes three bytes of UTF-8, and counting bytes is ten times faster than a regex.
        han_count = (len(text.encode(errors="replace")) - len(text)) / 2
        return HAN_SIZE * han_count + (len(text) - han_count)

    def find_clauses(self, text: str) -> Iterator[str]:
        """Yield the runs that are long enough, and have punctuation or a word such as 的."""
        for run in re.findall(_RUN, text):
            length = len(re.findall(_HAN, run))
            is_punctuated = length >= _PUNCTUATED_CLAUSE_LENGTH and re.search("[，。；！？]", run)
            if is_punctuated or (length >= _UNPUNCTUATED_CLAUSE_LENGTH and re.search(_GRAMMAR_WORD, run)):
                yield run

    def find_keywords(self, text: str) -> list[str]:
        """Translate the everyday technical words of a text."""
        return _VOCABULARY.find_english(text)

    def read_spelled_values(self, text: str) -> Iterator[float]:
        """Yield the values of the Han numerals, and of words such as 双 that imply a number."""
        text = re.sub("(?<=[十百千])[多余](?=[万亿])", "", text)  # 一百多万: over a million
        for whole, fraction, unit in re.findall(_SPELLED_NUMBER, text):
            if len(whole + fraction) > han.LONGEST_NUMERAL:
                continue
            value = han.parse_numeral(whole)
            if unit:
                yield from _UNITS[unit](value)
            else:
                yield value
            if fraction:
                yield value + han.parse_numeral(fraction) / 10 ** len(fraction)
            if len(whole) == 2 and whole[0] in han.DIGITS and whole[1] in han.DIGITS:  # 两三个: two or three
                yield from map(han.parse_numeral, whole)
        for word, values in _IMPLIED_VALUES.items():
            if word in text:
                yield from values
