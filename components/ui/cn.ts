import { type ClassValue, clsx } from 'clsx';
import { extendTailwindMerge } from 'tailwind-merge';

const merge = extendTailwindMerge({ extend: { theme: { shadow: ['control', 'float'] } } });

export const cn = (...classes: ClassValue[]) => merge(clsx(classes));
