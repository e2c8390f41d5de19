<script>
  let «variable|count» = 0; // ghost
  function «function|raise»() { «ref in raise|count» += 1 }
</script>
{#if «ref|count» <limit}
  <button on:click={() => «ref|raise»()} class="ghost {«ref|count»} ghost">{«ref|count»}</button>
{/if}
<style>.«selector|wide» {}</style>
