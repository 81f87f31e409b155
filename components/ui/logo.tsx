import Image from 'next/image';

export const Logo = () => (
  <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
    <Image src="/icon.svg" alt="" width={22} height={22} priority />
    Reins
  </span>
);
