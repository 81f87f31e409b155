// The words by which a value is told from an instruction. Each list is the body of a regular expression.

const list = (words: string) => words.trim().split(/\s+/).join('|').replaceAll('_', '[ _-]');

/** What a model is told to do. */
export const TASK_VERBS = list(`act analy[sz]e answer assess categori[sz]e cite classify compose convert decide describe
  draft evaluate explain extract generate identify imagine paraphrase pretend proofread recommend rephrase reply respond
  rewrite suggest summari[sz]e translate write`);

/** These also start the sentences of a manual, so they do not end a passage. */
export const OTHER_VERBS = list(`add ask assist avoid be check compare correct count create define design detect edit
  find fix follow give greet help improve include keep label list make offer output plan provide rank rate read refuse
  return review say score shorten show simplify solve sort speak stay teach tell think use verify`);

export const TASK_VERBS_ZH = list('回答 回复 作答 总结 概括 翻译 改写 润色 提取 分类 判断 撰写 生成 扮演 充当 担任');

export const PERSON = list('customer user client member guest caller patient student visitor buyer recipient name');
export const PERSON_ZH = list('客户 用户 顾客 会员 买家 访客 患者 学员 收件人 联系人 姓名 名字 昵称 称呼');

export const ORDER = list('order ticket booking invoice tracking reservation account reference ref case session id');
export const ORDER_ZH = list('订单号? 订单编号 单号 工单号? 运单号? 账号 编号');

/** What stands before a short value, as in "City: Leeds". */
export const FIELDS = `${PERSON}|${ORDER}|${list(`username nickname number date time today weekday timezone email phone
  address city country region location locale currency company store shop product item sku plan tier level status
  balance amount total price channel device page title subject weather age gender interests? preferences? tags?`)}`;
export const FIELDS_ZH = `${PERSON_ZH}|${ORDER_ZH}|${list(`日期 时间 邮箱 电话 手机号? 地址 城市 地区 位置 公司 门店 店铺 商品
  产品 名称 套餐 等级 状态 余额 金额 价格 渠道 设备 标题 天气 年龄 性别 偏好 标签`)}`;

/** What stands before a value of one line or paragraph, and before one of any length. */
export const DETAILS = list(`data information info details profile record notes? question query message input cart
  信息 数据 档案 画像 备注 问题`);
export const PASSAGES = `${list(`contexts? documents? docs? passages? excerpts? snippets? chunks? sources? articles? knowledge
  knowledge_base faqs? facts background evidence material retrieved references? results? history transcript conversation summary memory memories content text
  上下文 背景 材料 资料 文档 文章 片段 知识库? 参考 结果 记录 历史 摘要 记忆 内容 原文 文本`)}|${DETAILS}`;

/** What stands before the app's own words. */
export const INSTRUCTIONS = list(`tasks? instructions? rules? guidelines? goal objective role persona job format schema
  constraints? requirements? steps examples? tone style system`);
export const INSTRUCTIONS_ZH = list('任务 要求 规则 指令 目标 角色 职责 格式 步骤 示例 语气 风格');

/** Capitalised, and yet seldom a name. Two prompts that differ in a language or a tool do different jobs. */
export const NOT_NAMES = `${FIELDS}|${PASSAGES}|${INSTRUCTIONS}|${list(`a an the i i['’]\\w+ you you['’]\\w+ your we our my he
  she it they this that these those there here if when while as at in on for from to with by of and but or so do don['’]t
  no not yes never always only also then now first next finally please sometimes each every all any what how who why
  dear hello hi hey thanks welcome current
  english chinese mandarin cantonese french german spanish italian portuguese dutch russian japanese korean arabic hindi
  turkish polish swedish thai vietnamese python java javascript typescript rust go ruby linux windows excel markdown`)}`;

export const NAME_PARTICLES = list('van von der den de del della di da dos du la le al el bin binti ibn ter y');

/** These surnames seldom start an ordinary word. The others often do, as 高 starts 高兴. */
export const PLAIN_SURNAMES =
  '王李张刘陈杨赵吴孙朱郭郑梁宋韩冯邓曹彭肖董袁潘蒋蔡杜魏吕丁沈姚卢姜崔谭廖贾韦邹孟秦邱尹薛闫阎侯郝龚邵汪徐覃萧傅俞殷鲁葛倪聂翟詹邢岑裴阮' +
  '張劉陳楊趙吳孫鄭韓馮鄧蔣呂盧譚賈鄒蕭';
export const OTHER_SURNAMES =
  '黄周马胡何林高罗谢许唐曾田于余叶程苏任钟陆范金石夏付方白熊江段雷龙史黎贺顾毛万钱严武戴莫孔向汤常温康施文牛樊安齐易乔伍庞颜庄章' +
  '岳申耿关兰焦左柳甘祝包宁尚符舒柯纪梅童凌毕单季霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉' +
  '缪简车项连芦麦褚娄窦戚景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝陶洪赖' +
  '黃馬羅謝許葉蘇鍾陸龍賴小老阿';
export const DOUBLE_SURNAMES = list(
  '欧阳 歐陽 司马 上官 诸葛 东方 皇甫 尉迟 公孙 慕容 长孙 宇文 司徒 夏侯 令狐 端木 南宫 轩辕',
);
