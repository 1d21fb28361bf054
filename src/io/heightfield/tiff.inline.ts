import { openTiff } from '../images/tiff.ts';
import { serve } from './serve.ts';

export default serve({ tiff: openTiff });
