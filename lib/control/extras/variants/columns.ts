// The types that `prisma/schema/variants.prisma` names.
declare global {
  namespace Column {
    type Recipe = import('@/lib/domain/variants/traits').Recipe;
  }
}

export {};
