import { openJpegOrWebp } from '../images/jpeg-webp.ts';
import { serve } from './serve.ts';

export default serve({ jpeg: openJpegOrWebp });
