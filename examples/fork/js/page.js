class Keys {
  on(event, listener) {
    const keys = { move: ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"], restart: ["n"], keepPlaying: ["k"] };
    document.addEventListener("keydown", ({ key }) => {
      if (keys[event].includes(key)) listener(keys[event].indexOf(key));
    });
  }
}

class Display {
  show({ grid, score, over, won }) {
    const rows = grid.cells.map((_, y) => grid.cells.map((column) => `${column[y]?.value ?? "."}`.padStart(6)).join(""));
    const status = `Score ${score}${won ? ", won" : ""}${over ? ", game over" : ""}`;
    document.querySelector("#board").textContent = [status, ...rows].join("\n\n");
  }
}

class Saves {
  keep({ grid, score, over, won, keepPlaying }) {
    localStorage.setItem("bestScore", Math.max(score, localStorage.getItem("bestScore")));
    if (over) {
      localStorage.removeItem("gameState");
    } else {
      localStorage.setItem("gameState", JSON.stringify({ grid: { cells: grid.cells }, score, over, won, keepPlaying }));
    }
  }
}
