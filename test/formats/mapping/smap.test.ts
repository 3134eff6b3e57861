import { expect, test } from 'vitest';
import { sourceLinesOf } from '../../../src/formats/mapping/smap.ts';

const SMAP = `SMAP
Editor.kt
Kotlin
*S Kotlin
*F
+ 1 Editor.kt
com/notes/EditorKt
+ 2 Composer.kt
androidx/compose/runtime/ComposerKt
*L
1#1,40:1
1225#2,6:41
*S KotlinDebug
*F
+ 1 Editor.kt
com/notes/EditorKt
*L
12#1:41,6
*E
`;

test.for([
  [7, ['com.notes.EditorKt Editor.kt:7']],
  [44, ['androidx.compose.runtime.ComposerKt Composer.kt:1228', 'com.notes.EditorKt Editor.kt:12']],
  [47, []],
] as const)('line %i has its origins, the innermost first', ([line, expected]) => {
  expect(sourceLinesOf(SMAP, line).map((each) => `${each.class} ${each.file}:${each.line}`)).toEqual(expected);
});
