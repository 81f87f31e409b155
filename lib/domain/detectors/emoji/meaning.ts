const { raw } = String;

/** Each entry lists emoji, then their one spelling. */
const spellings = (entries: string) =>
  entries.split(/\s+/).flatMap((entry) => {
    const [emoji = '', plain = ''] = entry.split('=');
    return [...emoji].map((one) => [one, plain] as const);
  });

/** Emoji that are writing, and how they are written plainly. */
const SPELLINGS = new Map(
  spellings(
    `✅✔☑=✓ ❌❎✖🚫⛔🙅👎=✗ ⭕=○ ➕=+ ➖=− ➗=÷ 🟰=＝ 💲=$ ➡=→ ⬅=← ⬆=↑ ⬇=↓ ↔=↔ 🔟=10 🔞=18+ ©=© ®=® ™=™ ♀=♀ ♂=♂
    🈚=无 🈶=有 🉐=得 🈵=满 🈳=空 🈲=禁 🉑=可 🈹=折 🈺=营业 🈴=合 🈸=申 🈯=指 🈷=月 ㊗=祝 ㊙=秘 🈁=ココ 🈂=サ
    🆓=FREE 🆕=NEW 🆗=OK 🆘=SOS 🆚=VS 🆔=ID 🆙=UP 🆖=NG 🆑=CL 🅰=A 🅱=B 🆎=AB 🅾=O 🅿=P Ⓜ=M`,
  ),
);

/** Faces, hands, hearts, flowers and sparkles set a tone. Any other picture may name a thing. */
const MOOD =
  /^[\u{1F600}-\u{1F64F}\u{1F910}-\u{1F93A}\u{1F970}-\u{1F97A}\u{1FAE0}-\u{1FAFF}\u{1F446}-\u{1F450}\u{1F48B}-\u{1F49F}☺☹❤❣✌☝✨🌟💪🎉🎊🧡🖤🔥🌸🌹🌺🌷💐🌈]/u;
const FOOD = /^[\u{1F345}-\u{1F37F}\u{1F950}-\u{1F96F}\u{1F9C0}-\u{1F9CB}☕]/u;
/** The WeChat codes that are also the word for something that a shop sells or gives. */
const NOUN =
  /^\[(?:红包|紅包|礼物|禮物|蛋糕|咖啡|啤酒|西瓜|茶|饭|飯|鸡|篮球|足球|蜡烛|烟花|Gift|Packet|Cake|Coffee|Tea|Beer)\]/;

/** After these, the sentence is not whole without what comes next. */
const POINTS_AT = /(?:点击|點擊|点一下|轻点|长按|按下|\b(?:click|tap|press)(?: on)?(?: the)?) ?$/i;
/** "回复👍确认", but not "感谢您的回复😊". */
const ASKS_FOR = /(?:(?:^|[\s，。；：！请])(?:回复|发送|输入)|\b(?:reply|react) with) ?$/i;
const NEEDS_A_NOUN = new RegExp(
  raw`(?:[一两几这那每\d][个份张只杯袋瓶束]|领取?|抢|(?<!购)买|(?<![参增更])加我?|➕|(?<![配派发寄运])送|赠|拨打|[寄发]往|(?:我们|[您你我])的|\b(?:an?|the|y?our|by|via)(?= )) ?$`,
  'i',
);
/** "支持🍎手机", but not "感谢支持🍵". */
const SUPPORTS = /(?<![谢的])支持$/;
/** These end a word that the picture begins, as in "🐱粮" and "🔴款". */
const SUFFIX = /^[款色味仓粮版系]/;
/** The pictures that follow are the figure. */
const SCALE = /(?:[辣甜酸难热]度|指数|评分|星级|等级|\b(?:rating|rated|heat))[:：]? ?$/i;
const LABEL = /[\p{L}\d][:：] ?$/u;
const COLOUR_OR_FLAG = /^[🔴🔵⚪⚫⬛⬜\u{1F7E0}-\u{1F7EB}\p{Regional_Indicator}]/u;
const POINTERS: Record<string, string> = { '👉': '→', '👈': '←', '👆': '↑', '👇': '↓' };
/** Between two words these are arrows, and anywhere else bullets. */
const LEADS_TO = /^[👉▶⏩🔜]/u;
const TRENDS = new Map(spellings('📈🔺🔼⏫↗=↑ 📉🔻🔽⏬↘=↓'));
/** Without its sign, "🚭房间" would promise less, or the opposite. */
const FORBIDS = /^[🚭🚯🚱🚳🚷📵]/u;
const AMOUNT_FOLLOWS = /[满减¥￥$]$/;
const WORD_ENDS = /[\p{L}\d]$/u;
const ALPHANUMERIC = /[A-Za-z\d]/;

/** Or "9️⃣🔟" would read 910. */
const apart = (plain: string, before: string, after: string) =>
  (ALPHANUMERIC.test(before.slice(-1)) && ALPHANUMERIC.test(plain.charAt(0)) ? ' ' : '') +
  plain +
  (ALPHANUMERIC.test(plain.slice(-1)) && ALPHANUMERIC.test(after.charAt(0)) ? ' ' : '');

function spellingOf(emoji: string, before: string, after: string) {
  const [first = ''] = emoji;
  if (emoji.endsWith('\u20E3')) return /^[#*]/.test(emoji) ? first : undefined;
  if (first === '⭐')
    return /[⭐\d一二两三四五]\uFE0F?$/.test(before) || SCALE.test(before) || after.startsWith('⭐') ? '★' : undefined;
  // A tick after a finished sentence marks nothing.
  if (first === '✅' && /[。！!.] ?$/.test(before) && /^(?:\n|$)/.test(after)) return;
  if (first === '❤' && /\b(?:I|[Ww]e) $/.test(before)) return 'love';
  if (first === '❤' && /我们?$/.test(before) && /^[你您]/.test(after)) return '爱';
  if (first === '✖' && /\d$/.test(before)) return '×';
  if (first === '💯' || emoji === '[666]') {
    const isAmount = AMOUNT_FOLLOWS.test(before) || /^[%元分]/.test(after);
    return isAmount ? (first === '💯' ? '100' : '666') : undefined;
  }
  if (WORD_ENDS.test(before)) {
    if (/^[❓❔]/.test(first)) return /\p{sc=Han}$/u.test(before) ? '？' : '?';
    if (LEADS_TO.test(first) && /^[A-Za-z\d\u4E00-\u9FFF¥￥$]/.test(after)) return '→';
    if (TRENDS.has(first) && /^[\d了]/.test(after)) return TRENDS.get(first);
  }
  return POINTERS[first] && POINTS_AT.test(before) ? POINTERS[first] : SPELLINGS.get(first);
}

function isWord(emoji: string, before: string, after: string): boolean {
  if (FORBIDS.test(emoji) || POINTS_AT.test(before) || ASKS_FOR.test(before) || SCALE.test(before)) return true;
  if (/[一两几\d][束朵]$/.test(before) || (/[【「“]$/.test(before) && /^[】」”]/.test(after))) return true;
  if (/^\[[发發]\]/.test(emoji)) return /^[货貨票]/.test(after);
  if (MOOD.test(emoji) || (emoji.startsWith('[') && !NOUN.test(emoji))) return false;
  if (NEEDS_A_NOUN.test(before) || SUFFIX.test(after)) return true;
  if ((FOOD.test(emoji) || NOUN.test(emoji)) && /^[\d¥￥$买半]/.test(after)) return true;
  if (emoji.startsWith('🍎') && after.startsWith('手')) return true;
  if (/^(?:\[[红紅]包|🧧)/.test(emoji)) return /^[\p{sc=Han}\d]/u.test(after);
  if (SUPPORTS.test(before)) return /^[\p{L}、]/u.test(after);
  return COLOUR_OR_FLAG.test(emoji) && (LABEL.test(before) || /[码号]$/.test(before) || /^[直产进]/.test(after));
}

/** "1️⃣50元" is the first choice, and "满1️⃣99" is 199. "1️⃣0元" may be either, so its frame stays. */
function afterKeycap(frame: string, before: string, after: string): string {
  const meetsDigit = /\d$/.test(before) && /^\d(?![\uFE0F\u20E3])/.test(after);
  const isNumber = AMOUNT_FOLLOWS.test(before.slice(0, -1)) || /\u20E3\d$/.test(before);
  if (!meetsDigit || isNumber) return '';
  return after.startsWith('0') ? frame : ' ';
}

/**
 * What an emoji must leave behind so that its sentence says the same: nothing for an ornament, its plain spelling if it
 * has one, and itself if it stands for a word. It reads one character of `after`, and two after a keycap.
 */
export function emojiMeaning(emoji: string, before: string, after: string, followsKept: boolean): string | undefined {
  if (/^\uFE0F?\u20E3/.test(emoji)) return afterKeycap(emoji, before, after);
  const plain = spellingOf(emoji, before, after);
  if (plain) return apart(plain, before.replace(/\uFE0F?\u20E3$/, '').replace(/🔟$/, '0'), after);
  const goesOn = followsKept && !emoji.startsWith('[') && (!MOOD.test(emoji) || before.endsWith(emoji));
  if (!goesOn && !isWord(emoji, before, after)) return;
  if (emoji.startsWith('[')) return apart(emoji.slice(1, -1), before, after);
  return emoji.startsWith('🧧') && /\p{sc=Han}/u.test(before + after.charAt(0)) ? '红包' : emoji;
}
