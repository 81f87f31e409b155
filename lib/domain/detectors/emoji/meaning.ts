const { raw } = String;

const pairs = (text: string) => text.split(/\s+/).map((pair) => pair.split('=') as [string, string]);

/** Emoji that are writing, and how they are written plainly. Each entry lists emoji, then their one spelling. */
const SPELLINGS = new Map(
  pairs(
    `✅✔☑=✓ ❌❎✖🚫⛔🙅👎=✗ ⭕=○ ➕=+ ➖=− ➗=÷ 🟰=＝ 💲=$ ➡=→ ⬅=← ⬆=↑ ⬇=↓ ↔=↔ 🔟=10 🔞=18+ ©=© ®=® ™=™ ♀=♀ ♂=♂
    🈚=无 🈶=有 🉐=得 🈵=满 🈳=空 🈲=禁 🉑=可 🈹=折 🈺=营业 🈴=合 🈸=申 🈯=指 🈷=月 ㊗=祝 ㊙=秘 🈁=ココ 🈂=サ
    🆓=FREE 🆕=NEW 🆗=OK 🆘=SOS 🆚=VS 🆔=ID 🆙=UP 🆖=NG 🆑=CL 🅰=A 🅱=B 🆎=AB 🅾=O 🅿=P Ⓜ=M`,
  ).flatMap(([emoji, plain]) => [...emoji].map((one) => [one, plain] as const)),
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
const NEEDS_A_NOUN = new RegExp(
  raw`(?:[一两几这那每\d][个份张只杯袋瓶束]|领取?|抢|(?<![配派发寄运])送|赠|拨打|[寄发]往|(?:我们|[您你我])的|\b(?:an?|the|y?our|by|via)(?= )) ?$`,
  'i',
);
/** "支持🍎手机", but not "感谢支持🍵". */
const SUPPORTS = /(?<![谢的])支持$/;
const LABEL = /[\p{L}\d][:：] ?$/u;
const COLOUR_OR_FLAG = /^[🔴🔵⚪⚫⬛⬜\u{1F7E0}-\u{1F7EB}\p{Regional_Indicator}]/u;
const POINTERS: Record<string, string> = { '👉': '→', '👈': '←', '👆': '↑', '👇': '↓' };
const ALPHANUMERIC = /[A-Za-z\d]/;

/** Or "9️⃣🔟" would read 910. */
const apart = (plain: string, before: string, after: string) =>
  (ALPHANUMERIC.test(before.slice(-1)) && ALPHANUMERIC.test(plain.charAt(0)) ? ' ' : '') +
  plain +
  (ALPHANUMERIC.test(plain.slice(-1)) && ALPHANUMERIC.test(after.charAt(0)) ? ' ' : '');

function spellingOf(emoji: string, before: string, after: string) {
  const [first = ''] = emoji;
  if (emoji.endsWith('\u20E3')) return /^[#*]/.test(emoji) ? first : undefined;
  if (first === '⭐') return /[⭐\d]\uFE0F?$/.test(before) || after.startsWith('⭐') ? '★' : undefined;
  // A tick after a finished sentence marks nothing.
  if (first === '✅' && /[。！!.] ?$/.test(before) && /^(?:\n|$)/.test(after)) return;
  if (first === '❤' && /\b(?:I|[Ww]e) $/.test(before)) return 'love';
  if (first === '❤' && /我们?$/.test(before) && /^[你您]/.test(after)) return '爱';
  if (first === '✖' && /\d$/.test(before)) return '×';
  if (first === '💯') return /[满减]$/.test(before) || /^[%元分]/.test(after) ? '100' : undefined;
  return POINTERS[first] && POINTS_AT.test(before) ? POINTERS[first] : SPELLINGS.get(first);
}

function isWord(emoji: string, before: string, after: string): boolean {
  if (POINTS_AT.test(before) || /[一两几\d][束朵]$/.test(before)) return true;
  if (MOOD.test(emoji) || (emoji.startsWith('[') && !NOUN.test(emoji))) return false;
  if (NEEDS_A_NOUN.test(before) || (FOOD.test(emoji) && /^[\d¥￥$]/.test(after))) return true;
  if (/^(?:\[[红紅]包|🧧)/.test(emoji)) return /^[\p{sc=Han}\d]/u.test(after);
  if (SUPPORTS.test(before)) return /^[\p{L}、]/u.test(after);
  return COLOUR_OR_FLAG.test(emoji) && LABEL.test(before);
}

/**
 * What an emoji must leave behind so that its sentence says the same: nothing for an ornament, its plain spelling if it
 * has one, and itself if it stands for a word. It reads one character of `after`, and two after a keycap.
 */
export function meaningOf(emoji: string, before: string, after: string, followsKept: boolean): string | undefined {
  // "1️⃣50元" is the first choice, not 150.
  if (/^\uFE0F?\u20E3/.test(emoji)) return /\d$/.test(before) && /^[1-9](?![\uFE0F\u20E3])/.test(after) ? ' ' : '';
  const plain = spellingOf(emoji, before, after);
  if (plain) return apart(plain, before.replace(/\uFE0F?\u20E3$/, '').replace(/🔟$/, '0'), after);
  if (!isWord(emoji, before, after) && !(followsKept && !MOOD.test(emoji) && !emoji.startsWith('['))) return;
  if (emoji.startsWith('[')) return apart(emoji.slice(1, -1), before, after);
  return emoji.startsWith('🧧') && /\p{sc=Han}/u.test(before + after.charAt(0)) ? '红包' : emoji;
}
