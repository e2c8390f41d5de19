<template>
  <button class="ghost" @click="«ref|dim»(1)" :title="«ref|level» > 2" v-if="«ref|level»">{{ «ref|level» }}</button>
</template>
<script setup lang="ts" generic="T extends Ghost<string>">
interface «interface|Lamp» { «member Lamp/watts|watts»: number }
function «function|dim»(«parameter|by»: number): string { return 'ghost' } // ghost
</script>
<style scoped lang="scss">
$«variable|glow»: 1px; // ghost
</style>
