import type { Shape } from './shape';

const { raw } = String;

/** Letters that are drawn with, more than written with, when they stand in brackets. */
const DRAWN_LETTERS = raw`ωДдεзσρθΘΦ益皿艸人个ノﾉヮﾛロｪェエｴへヘっつシﾐミメゞ〆ーｰ灬罒ㄒㅂㅅㅇಠಥథຈஇʘʖʃƪ๑ლ\p{Lm}`;
/** Two ordinary letters or digits in a row are a word or a number, so the brackets hold no face. */
const PLAIN = raw`(?![${DRAWN_LETTERS}])[\p{L}\p{Nd}]`;
const SNOUT = raw`(?<=[￣・･^´｀])\(|(?<=\([ｴエェｪ工])\)`;
const INSIDE = raw`(?:[${DRAWN_LETTERS}]|[^\p{L}\p{Nd}\n()（）]|(?<!${PLAIN})[\p{L}03０]|(?<=T)o|(?<=To)T|(?<=[ﾟ￣l])l|${SNOUT})`;

const ARMS = 'ヽヾ٩۶وᕕᕗᕦᕤᕙ୧୨╰╯╭╮┐┌┗┛┏┓└┘ლщƪʃ⊂⊃☆♡♪✧ﾉ＼ﾞゞづ凸︵┻━彡¯ง੭';
const LEFT_ARM = raw`(?:[${ARMS}Σ\\]|(?<![\wァ-ー])[oOｏmφψ_＿ノヘ])`;
const RIGHT_ARM = raw`(?:[${ARMS}／ﾟ･゜｡⌒♬★✿⁾◞┫〃\p{Mn}]|(?<=[)）_])[/_]|(?<=[)）])[oOｏmσψノヘっ](?![A-Za-zぁ-ー]))`;

export const KAOMOJI: Shape = {
  parts: [`${LEFT_ARM}{0,4}`, '[(（ʕ꒰༼]', `${INSIDE}{1,28}`, '[)）ʔ꒱༽]', `${RIGHT_ARM}{0,8}`],
};

const FEATURES =
  /[´｀`ˊˋ˘ˇˆ＾￣‾¯ﾟ゜°º・･•˙｡◕◔◉⊙◎●✪≧≦˃˂╹╥❛\u2716☉ಠಥథຈஇʘ๑◍⁰ᵔᵕ⌒∩▽▿∇▼△∀ωДдзε益皿艸﹏‿◡⌣⌓‸౪ᴗᴥ︿︶□◇ヮﾛｪェ♡♥✿¬￢╯╰ʖツ๏」∠◞◟]|[\u0300-\u036f]/gu;
const MOUTH_BETWEEN_EYES = /[^\w\s,.，、+=<>][ ]?[▽∇△∀ωДдзε益皿﹏‿◡⌣⌓‸ᴗ□◇ヮﾛェ][ ]?[^\w\s,.，、+=<>]|T[▽∇△∀ωДдεヮヘ]T/u;
const TWO_EYES =
  /([\^TＴ;；*＊@＠=＝\-－ー~～+xXu'’$.。．·☆★_×ㄒ个■○〇])[ _＿.oO0０ｏ。、wvx3\-－ー^～‥人ロへ]{1,3}\1|[>＞].{0,3}[<＜]|\^\^|\^_|_\^|[_＿][-－]|[-－][_＿]|^(\P{ASCII})[_＿]\2/u;
const WAVING = /^[ヽヾ٩ᕕᕦᕙ୧╰╭╮┐┌┗┏└ლщƪ＼]|[۶ᕗᕤ୨ﾉゞ]$|^[ʕ꒰༼]/u;
/** Arguments, sums, units and blanks to fill in. */
const NOT_A_FACE =
  /^[ _＿]{4,}$|^[\s.。…·・\-－—*＊xX●○□△▼°]*$|[,，=|] |\w [-+*=] \w|^\w+$(?<!^(?:T[_o]T|[oOxXu]_[oOxXu]))|^['`].*['`]$(?<!'[_.oOwv]')|\w[-+*.·・•]\w[-+*.·・•]\w|^\*\.\*$|\w\^\w\^|\^\w\^\w/u;
const CODE_OR_UNIT = /[[\]{}]|°[CF]/;
const WELL_KNOWN = /^(?:ツ|_ _|[-.]_[-.]|-\.-|・\.?・)$/;
const ONLY_EMOJI = /^(?:\p{Emoji_Presentation}|\p{Emoji}\uFE0F|[ \u200D])+$(?<! )/u;

/** Whether the brackets in a match of KAOMOJI hold a face. */
export function isKaomoji(match: string): boolean {
  const inside = /[(（ʕ꒰༼](.*)[)）ʔ꒱༽]/su.exec(match)?.[1] ?? '';
  if (ONLY_EMOJI.test(inside) || WELL_KNOWN.test(inside) || (inside.length > 1 && WAVING.test(match))) return true;
  if (CODE_OR_UNIT.test(inside)) return false;
  const features = inside.match(FEATURES)?.length ?? 0;
  if (NOT_A_FACE.test(inside)) return features >= 3 && new Set(inside).size > 2 && !/[,，] |\w/.test(inside);
  if (features >= 2 || TWO_EYES.test(inside) || MOUTH_BETWEEN_EYES.test(inside)) return true;
  return features === 1 && /[_＿^]/.test(inside) && !/[a-z]/i.test(inside);
}
