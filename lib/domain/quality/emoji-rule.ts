import { sentencesOf } from './instructions';

// A wrong "never" stops a good release, so a ban is read only where the negation governs the emoji.

const EMOJI = /emoji|emoticon|smile(?:y|ie)s|表情(?![况況])|[颜顏]文字|[绘繪]文字/.source;

const DENIES =
  /\b(?:no|not|never|cannot|don'?t|\w+n't|avoid|(?:refrain|abstain|away) from|(?:steer|stay) clear of|zero)\b/.source;
/** These ban only where nothing before them is denied: "don't skip emoji". */
const DROPS =
  /(?<!(?:\bnot|never|n't)\b.*)\b(?:without|(?:free|devoid) of|omit|exclude|skip|leave out|stop|(?:forbidden|prohibited|banned)(?: from)?)\b/
    .source;
const NOT = `${DENIES}|${DROPS}`;
const VERB = /(?:us(?:e|ing)|includ(?:e|ing)|add(?:ing)?|send(?:ing)?|(?:reply|respond|answer) with)\b/.source;
/** What turns a sentence round: "don't forget emoji", "no jargon, and use emoji". */
const TURN = `(?:${VERB}|(?:but|just|forget|hesitate|afraid|shy|skimp|skip|omit|remove|strip|with|without|plenty|lots|some|be|is|are|limit|problem)\\b)`;
const LEAD = `(?:,? (?:ever|allowed|permitted|supposed|to|the|make|do|circumstances?|should|may|you),?)*(?: ${VERB})?(?: any of the following)?:?`;

const BU =
  /不(?:[要得能可准準许許允用使带帶加发發含应應需]|包含|添加|附[带帶加]|出[现現]|[输輸]出|插入)|拒[绝絕]使?用|切忌|(?<![特分区區类類性识識级級个個告差])[别別]|禁止|禁用|[严嚴]禁|避免|勿|杜[绝絕]/
    .source;

const BANS = [
  `(?:${NOT})${LEAD}(?:(?!\\b${TURN})[^:]){0,60}?(?:${EMOJI})`,
  `(?:${EMOJI})s?[^,:]{0,30}\\b(?:(?:not|\\w+n't|never) (?:allowed|permitted|acceptable|(?:to )?be (?:used|included)|appear)|(?<!not |n't )(?:forbidden|prohibited|banned|disallowed|off[- ]limits|be avoided))`,
  `(?:${EMOJI})s?(?:-free|\\s*[:：]\\s*(?:never|none|off|false|disabled|no\\b(?! limit)|禁[止用]|不使?用|[无無否]$))`,
  `(?:(?:^|[，,、：:\\s]|[须須])[无無]|[没沒]有任何)(?:任何)?\\s*(?:${EMOJI})`,
  `(?:${BU})(?:(?!忘|吝|[违違]|少|但|不|而|可以[用加]|多用|[删刪]|去掉)[^，,]){0,20}(?:${EMOJI})`,
  `(?:${EMOJI})[^，,]{0,8}(?:(?:不[要得能可准準许許]|不允[许許]|禁止)(?:使?用|出[现現]|有)|禁用)`,
].map((source) => new RegExp(source, 'i'));

/** Words that sound like a condition, and only stress the ban. */
const EMPHASIS =
  /\b(?:even|regardless|no matter)\b[^,]*|\bwhen (?:you )?(?:reply|respond|answer|writ|talk|chat)\w*(?: (?:to |with )?(?:the |a )?(?:customer|user)s?)?|\b(?:in|from) (?:(?:any|all|of|your|the|an?|customer(?:-facing)?) )*(?:repl(?:y|ies)|(?:response|answer|message|output|text|form|case|situation|conversation|chat|communication|writing)s?)\b|(?<=(?:emoji|emoticon)s?) with (?:the )?(?:customer|user)s?\s*$|\bfor any reason|(?:即使|即便|哪怕|就算|[无無][论論])[^，,]*|任何(?:[时時]候|情[况況]下?|[场場]合)|(?:回答|回[复覆復]|答[复覆]|[输輸]出|[说說][话話]|交流|[对對][话話]|[沟溝]通|聊天)(?:客[户戶]|用[户戶]|[顾顧]客|[问問][题題])*的?[时時]|同[时時]/gi;

const WHEN =
  /\b(?:if|when|whenever|unless|except)\b|如果|若|除非|除了|情[况況]下|[场場]合|(?<![小及随隨暂暫实實按])[时時](?![间間尚刻])/i;
/** A ban on too many, on some kinds or in some places. */
const PARTLY =
  /\b(?:other than|apart from|besides|too (?:many|much|often)|over-?(?:us|do)\w*|excess\w*|more than|a lot|try|(?:every|each) (?:message|reply|sentence|line))\b|(?:emoji|emoticon)s? (?:in|for|with|during|on|at the)\b|[以之]外|[过過太]多|[过過]度|[滥濫]用|[频頻]繁|大量|超[过過]|每句|[尽盡]量/i;
const SETTING = /^\W*(?:in|for|with|during|on) |^\s*[对對]/i;
const EXCEPTION = /^\s*(?:unless|except|other than|apart from|除非|除了)|除外/i;

const INVITES = new RegExp(
  `(?:^\\W*|otherwise,? |may |can |feel free to )(?:use|add)\\b[^,]{0,20}(?:${EMOJI})|(?:可以|[适適][当當])(?:使?用|加)[^，,]{0,4}(?:${EMOJI})`,
  'i',
);

const banIn = (sentence: string) => BANS.map((ban) => ban.exec(sentence)).find(Boolean);

/** A sentence may hold many orders, so only the ban's own clause and its neighbours can narrow it. */
function isOutright(sentence: string): boolean {
  // Stickers are pictures, not emoji.
  const text = sentence.replace(EMPHASIS, '').replaceAll('表情包', '');
  const ban = banIn(text);
  if (!ban) return false;
  const [head, before = ''] = text.slice(0, ban.index).split(/[,，]/).reverse();
  const [tail, after = ''] = text.slice(ban.index + ban[0].length).split(/[,，]/);
  const clause = `${head}${ban[0]}${tail}`;
  // A condition that has its own consequence is done with.
  const follows = SETTING.test(before) || (WHEN.test(before) && !/就|[则則请請]/.test(before));
  return !follows && !WHEN.test(clause) && !PARTLY.test(clause) && !EXCEPTION.test(after);
}

/** `never` is a plain ban that always applies. One with a condition, an exception or an amount is `limited`. */
export function emojiRule(prose: string): 'never' | 'limited' | undefined {
  const named = new RegExp(EMOJI, 'i');
  const about = sentencesOf(prose).filter(({ text }) => named.test(text));
  const found = about.filter(({ text }) => banIn(text));
  if (!found.length) return;
  const isPlain = found.some(({ text, always }) => always && isOutright(text));
  return isPlain && !about.some(({ text }) => !banIn(text) && INVITES.test(text)) ? 'never' : 'limited';
}
