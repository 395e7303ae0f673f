import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Pixels } from '../../floor/pixels.ts';

/**
 * Enlarges by a whole number, sharply, and lets the page shrink that smoothly to fit. Stretching in one step
 * would make some pixels wider than others, which ruins a five-pixel font.
 */
export function Canvas({ pixels, label }: { pixels: Pixels; label: string }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [small] = useState(() => new OffscreenCanvas(1, 1));
  const [shownWidth, setShownWidth] = useState(0);
  const scale = Math.max(1, Math.ceil(shownWidth / pixels.width));

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setShownWidth((entry?.contentRect.width ?? 0) * devicePixelRatio),
    );
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    const context = canvas.current?.getContext('2d', { alpha: false });
    if (!context) return;
    const { width, height } = pixels;
    if (small.width !== width) Object.assign(small, { width, height });
    small.getContext('2d')?.putImageData(new ImageData(pixels.rgba(), width), 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(small, 0, 0, width * scale, height * scale);
  }, [pixels, scale, small]);

  return (
    <canvas
      ref={canvas}
      width={pixels.width * scale}
      height={pixels.height * scale}
      role="img"
      aria-label={label}
    />
  );
}
